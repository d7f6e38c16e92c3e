package sample

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func stream(key Key, count int) []float64 {
	values := make([]float64, count)
	key.Fill(values)
	return values
}

func TestKeyFollowsSplitMix64(t *testing.T) {
	// The first outputs of the published generator from the seed 1234567.
	for i, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431} {
		if got := Key(1234567).Uniform(i); math.Abs(got-float64(want)/(1<<64)) > 1e-15 {
			t.Errorf("number %d is %v, want %v", i, got, float64(want)/(1<<64))
		}
	}
}

func TestStreamsAreUniformAndReadInAnyOrder(t *testing.T) {
	const count = 20000
	for _, key := range []Key{0, 1, math.MaxUint64, Key(0).Child(0), Key(0).Child(-1)} {
		values := stream(key, count)
		for i, value := range slices.Backward(values) {
			if value != key.Uniform(i) || key.Signed(i) != 2*value-1 || !(0 < value && value < 1) {
				t.Fatalf("key %d: number %d is %v in a fill, %v alone and %v signed", key, i, value, key.Uniform(i), key.Signed(i))
			}
		}
		slices.Sort(values)
		distance := 0.0
		for i, value := range values {
			distance = max(distance, math.Abs(value-(float64(i)+0.5)/count))
		}
		// Kolmogorov's statistic exceeds 1.95 once in a thousand times.
		if statistic := distance * math.Sqrt(count); statistic > 1.95 {
			t.Errorf("key %d: Kolmogorov's statistic is %.2f", key, statistic)
		}
	}
}

func TestRelatedKeysGiveUnrelatedStreams(t *testing.T) {
	const count = 5000
	root := Key(0)
	keys := []Key{root, root + 1, root.Child(0), root.Child(1), root.Child(-1), root.Child(0).Child(0), root.Child(0).Child(1), root.Child(1).Child(0), (root + 1).Child(0)}
	seen := map[float64]bool{}
	for i, key := range keys {
		values := stream(key, count)
		for _, value := range values {
			seen[value] = true
		}
		for j, other := range keys[:i] {
			if r := stat.Correlation(values, stream(other, count), nil); math.Abs(r) > 4/math.Sqrt(count) {
				t.Errorf("streams %d and %d have the correlation %.3f", i, j, r)
			}
		}
	}
	if len(seen) != count*len(keys) {
		t.Errorf("the streams share %d numbers", count*len(keys)-len(seen))
	}
}
