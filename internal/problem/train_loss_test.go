package problem

import "testing"

func TestLossesAndSamplingsReachTheirTerms(t *testing.T) {
	const text = `
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u, v]
equations: {first: u_t = v_x, second: v_t = u_x}
conditions: {t = 0: [u = 0, v = 0], boundary: u = t}
train: `
	for _, c := range []struct {
		train     string
		losses    []Loss
		samplings []string
	}{
		{"{loss: weak, sampling: t}", []Loss{{Weak: true}, {Weak: true}, {}, {}, {}, {}}, []string{"t", "", "t", "t"}},
		{"{loss: {lp: 3}, sampling: {boundary: sobol}}", []Loss{{Power: 3}, {Power: 3}, {Power: 3}, {Power: 3}, {Power: 3}, {Power: 3}}, []string{"", "", Sobol, Sobol}},
		{
			"{loss: {second: mse, equations: l1, x = 1: {huber: 2}, t = 0: {lp: 2}}, sampling: {first: uniform, t = 0: x}}",
			[]Loss{{Power: 1}, {}, {}, {}, {}, {Huber: 2}}, []string{Uniform, "x", "", ""},
		},
	} {
		p, err := Read("p.yaml", []byte(text+c.train), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		var losses []Loss
		var samplings []string
		for _, term := range p.Terms {
			for _, e := range term.Equations {
				losses = append(losses, e.Loss)
			}
			if samplings = append(samplings, term.Sampling.Method); term.Sampling.Density != nil {
				samplings[len(samplings)-1] = p.Print(term.Sampling.Density)
			}
		}
		equal(t, c.train, losses, c.losses)
		equal(t, c.train, samplings, c.samplings)
	}
}

func TestOverridesNameThePlacesOfLossesAndSamplings(t *testing.T) {
	const text = "domain: {x: [0, 0.5], t: [0, 1]}\nunknowns: [u]\nequations: [u_t = -u_x]\nconditions: {t = 0: u = 0, x = 0.5: u = t}"
	overrides := []string{"train.loss.equations.lp=4", "train.loss.t = 0=l1", "train.loss.x = 0.5.huber=2", "train.sampling.x = 0.5=sobol"}
	p, err := Read("p.yaml", []byte(text), "", overrides)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Loss{{Power: 4}, {Power: 1}, {Huber: 2}} {
		equal(t, p.Terms[i].Name, p.Terms[i].Equations[0].Loss, want)
	}
	equal(t, "the sampling", p.Terms[2].Sampling.Method, Sobol)
}
