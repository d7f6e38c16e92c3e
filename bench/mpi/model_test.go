package main

import (
	"math"
	"testing"
)

func TestModelFollowsAmdahlOnAPerfectNetwork(t *testing.T) {
	c, perfect := cost{step: step{seconds: 1, sums: 2, numbers: 100}, points: 9 << 20, perPoint: 1.0 / (1 << 20)}, network{0, math.Inf(1)}
	if got := c.speedup(9, perfect); got != 5 {
		t.Errorf("a serial tenth on 9 ranks gives %g", got)
	}
	if got := c.mostThatPay(perfect); got != 10 { // 11 would break even, but for whole tiles
		t.Errorf("%d ranks pay", got)
	}
}

func TestAnAdamStepSumsOneGradient(t *testing.T) {
	s, err := measure(workload{optimizer: "adam", layers: 1, width: 4, cycle: 5}, 512, 2)
	if err != nil || s.sums != 2 || s.numbers < float64(s.weights) || s.numbers > float64(s.weights)+10 {
		t.Errorf("%+v, %v", s, err)
	}
}
