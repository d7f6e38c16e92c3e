package train

import "testing"

func TestWindowHasSlidOnlyIfItsErrorIsLargeAndUnexplained(t *testing.T) {
	const tolerance = 1e-3
	for name, c := range map[string]struct {
		variance, overall, explained float64
		want                         bool
	}{
		"flat and unexplained":  {1e-6, 1, 0.1, true},
		"flat but explained":    {1e-6, 1, 0.9, false},
		"varying":               {1e-2, 1, 0.1, false},
		"constant at all times": {0, 0, 0.1, false},
	} {
		e := Estimate{Explained: c.explained}
		if e.add(Tally{Share: 0.1, Variance: c.variance, Error: 1e-4}, c.overall, 1, tolerance); e.hasSlid() != c.want {
			t.Errorf("%s: got %t", name, !c.want)
		}
	}
}

func TestACloneOutlastsTheNextEstimate(t *testing.T) {
	e := Estimate{Errors: []float64{1e-4, 0.5}, Exempt: []bool{false, true}}
	kept := e.clone()
	e.reset()
	e.Errors, e.Exempt = append(e.Errors, 1, 1), append(e.Exempt, false, false)
	if kept.worst() != 1e-4 {
		t.Errorf("the clone has become %+v", kept)
	}
}
