package main

import (
	"fmt"
	"io"

	"github.com/gridless-pde/gridless"
)

// printMisfits writes a table for a tabwriter, which starts with a blank line and leaves its last line open.
func printMisfits(w io.Writer, misfits []gridless.Misfit) {
	for i, m := range misfits {
		if i == 0 {
			fmt.Fprint(w, "\n\ndata\tvalues\tmisfit\theld out\tnoise")
		}
		fmt.Fprintf(w, "\n%s in %s\t%d\t%s\t%s\t%s", m.Quantity, m.File, m.Values, size(m.RMS), size(m.HeldOut), size(m.Noise))
		if m.NoiseEstimated && m.Noise != nil {
			fmt.Fprint(w, ", estimated")
		}
	}
}

// printFindings is printMisfits for all that a run has learnt of its data.
func printFindings(w io.Writer, r *gridless.Result) {
	printMisfits(w, r.Data)
	if len(r.Sources) > 0 {
		fmt.Fprint(w, "\n\nsource\trms\tpenalty")
	}
	for _, name := range r.Model.Unknowns() {
		if s, ok := r.Sources[name]; ok {
			fmt.Fprintf(w, "\n%s\t%s\t%s", name, size(s.RMS), size(s.Penalty))
		}
	}
	const notable = 0.5
	heading := "\n\nfitted pair\tcorrelation"
	for i, a := range r.Fitted() {
		for _, b := range r.Fitted()[i+1:] {
			if c := a.Correlation[b.Name]; c > notable || c < -notable {
				fmt.Fprintf(w, "%s\n%s, %s\t%.3f", heading, a.Name, b.Name, c)
				heading = ""
			}
		}
	}
}

func size(value *float64) string {
	if value == nil {
		return "none"
	}
	return fmt.Sprintf("%.3g", *value)
}
