package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
)

func TestPageListsTheExamplesThatHavePictures(t *testing.T) {
	docs := t.TempDir()
	if err := update(t.Context(), "..", docs, []string{"decay"}); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(filepath.Join(docs, "gallery.md"))
	picture, _ := os.ReadFile(filepath.Join(docs, "gallery", "decay.png"))
	if strings.Count(string(page), "\n## ") != 1 || !strings.HasSuffix(string(page), "(gallery/decay.png)\n") || len(picture) < 1000 || len(picture) > 40_000 {
		t.Errorf("the picture has %d bytes, and the page is:\n%s", len(picture), page)
	}
	if update(t.Context(), "..", docs, []string{"none"}) == nil {
		t.Error("an unknown name is taken")
	}
}

func TestTheExamplesForSolveAreThoseInTheGallery(t *testing.T) {
	for _, e := range gridless.Examples() {
		if _, err := os.Stat(filepath.Join("..", "..", "docs", "gallery", e.Name+".png")); isForSolve(e) != (err == nil) {
			t.Errorf("%s is drawn by default: %t; its picture: %v", e.Name, isForSolve(e), err)
		}
	}
}
