package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"

	"github.com/gridless-pde/gridless/internal/mpi"
)

// network has the seconds for each round of a sum, and the bytes that a rank sends in a second.
type network struct{ Latency, Bandwidth float64 }

// seconds is the time of some sums that carry so many numbers in all. Each is a reduce-scatter and then a gather, by halving.
func (n network) seconds(sums, numbers float64, ranks int) float64 {
	p := float64(ranks)
	return 2*math.Ceil(math.Log2(p))*sums*n.Latency + 2*(p-1)/p*8*numbers/n.Bandwidth
}

// shortest returns the seconds of the fastest of some calls.
func shortest(calls int, do func()) float64 {
	best := math.Inf(1)
	for range calls {
		start := time.Now()
		do()
		best = min(best, time.Since(start).Seconds())
	}
	return best
}

// probe has two ranks time a short sum and a long one.
func probe() error {
	const long = 1 << 19
	w, err := mpi.Join()
	if w == nil {
		return errors.Join(err, errors.New("the probe needs two ranks"))
	}
	numbers := make([]float64, long)
	found := network{shortest(200, func() { w.Sum(numbers[:1]) }), 8 * long / shortest(10, func() { w.Sum(numbers) })}
	if w.Close(); w.Rank() > 0 {
		return nil
	}
	return json.NewEncoder(os.Stdout).Encode(found)
}

func printNetworks(launchers []string, assumed network) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	header("Sums", "Latency α, µs", "Bandwidth β, GB/s")
	show := func(name string, n network) {
		row(name, fmt.Sprintf("%.2g", 1e6*n.Latency), fmt.Sprintf("%.2g", n.Bandwidth/1e9))
	}
	for _, launcher := range launchers {
		process := exec.Command(launcher, "-n", "2", self, "-probe")
		process.Stderr = os.Stderr
		output, err := process.Output()
		var found network
		if err = errors.Join(err, json.Unmarshal(output, &found)); err != nil {
			return fmt.Errorf("%s: %w", launcher, err)
		}
		show("Measured on this machine with "+launcher, found)
	}
	show("Assumed for a real network", assumed)
	return nil
}
