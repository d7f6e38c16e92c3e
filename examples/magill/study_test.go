package main

import (
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestStudyFillsItsTables(t *testing.T) {
	var text strings.Builder
	s := study{widths: []int{4}, places: []float64{0, 0.5}, seeds: 2, steps: 2, tolerance: 1e-3, threads: 1, log: io.Discard}
	if err := s.conduct(t.Context(), &text); err != nil {
		t.Fatal(err)
	}
	layers := regexp.MustCompile(`(?m)^\| \d \| \d\.\d( \| [01]\.\d{3}){5} \|$`).FindAllString(text.String(), -1)
	transfers := regexp.MustCompile(`(?m)frozen( \| 0 of 2 \| 2 \| \d\.\de.\d\d){2} \|$`).FindAllString(text.String(), -1)
	if len(layers) != hiddenLayers || len(transfers) != hiddenLayers+1 {
		t.Error(&text)
	}
}
