package tests

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/num"
)

func TestClassicRefusesOtherForms(t *testing.T) {
	const line, pair = "{x: [0, 1], t: [0, 1]}", "{t = 0: [u = 1 + x, v = 1]}"
	for _, c := range []struct{ domain, unknowns, equations, conditions, want string }{
		{"{x: [0, 1]}", "u", "u_xx = 1", "{boundary: u = 0}", "problem:3:13: the classical methods march in time"},
		{"{t: [0, 1]}", "u", "u_t = 1", "", "one space axis, and this problem has 0"},
		{"{x: [0, 1], y: [0, 1], t: [0, 1]}", "u", "u_t = u_x + u_y", "", "one space axis, and this problem has 2"},
		{line, "{u: {form: x*(1 - x)*net}}", "u_t = u_xx", "{t = 0: u = sin(pi*x)}", "cannot use the form of u"},
		{line, "u", "u_tt = u_xx", "{t = 0: [u = x, u_t = 0]}", "u_tt is more than a first derivative in time"},
		{line, "u", "u_t + u_xxx = 0", "", "u_xxx is not a first or second derivative"},
		{line, "u", "u_t + u_x^2 = 0", "", "problem:3:13: this is not a balance law dt(U) + dx(F) = S: the terms with u_x"},
		{line, "u", "u_t = u*u_xx", "", "the terms with u_x"},
		{line, "u", `"u_t + if(x < 0.5, 1, 2)*u_x = 0"`, "", "no jump as a factor"},
		{line, "u", `"u_t + if(x < 0.5, 1, 2)*dx(u^2) = 0"`, "", "no jump as a factor"},
		{line, "u", "u_t + (0.5 < x)*u_x = 0", "", "no jump as a factor"},
		{line, "u", "u_t + (x - 0.31)/abs(x - 0.31)*u_x = 0", "", "no jump as a factor"},
		{line, "u", "u_t + tanh(u^2)*u_x = 0", "", "write them inside dt(...) or dx(...)"},
		{line, "u", "u_t = -u_xx", "", "diffuse backward"},
		{line, "u, v", "u_t = v_xx, v_t = -u_xx", pair, "disperse waves"},
		{line, "u, v", "u_t + v*u_x = 0, v_t = 0", pair, "not a balance law"},
		{line, "u, v", "u_t + v_x = 0, v = u^2", "", "problem:3:28: this is not a balance law dt(U) + dx(F) = S: it has no derivative in time"},
		{line, "u, v", "u_t + v_x = 0, v_t - u_x = 0", pair, "not hyperbolic"},
		{line, "u, v", "dt(u + v) = u_x, dt(2*u + 2*v) = v_x", pair, "do not determine all unknowns"},
		{line, "u", "u_t = u_x", "{t = 1: u = x}", "problem:4:21: the classical methods take conditions at the first time"},
		{line, "u", "u_t = u_x", "{t = 0: u = x, x = 1 and t < 0.5: u = 1}", "hold at all times"},
		{line, "u", "u_t = u_x", "{t = 0: u^3 + u = x}", "give no formula for u"},
		{line, "u", "u_t = u_xx", "{t = 0: u = x, x = 0: [u = 0, u_x = 1]}", "this is one more"},
		{line, "u", "u_t = u_xx", "{t = 0: u = x, x = 0: u_t = 1}", "and not u_t"},
		{line, "u", "u_t = u_xx", "{t = 0: u = x, x = 1: u^2 = 0.5 - t}", "gives no value of u at t = 0.5"},
		{line, "u", "u_t = u^2", "{t = 0: u = 2}", "blows up"},
		{line, "u > 0", "u_t = -2", "{t = 0: u = 1}", "below its bound of 0"},
		{line, "u", "u_t = sqrt(u - 2*t)", "{t = 0: u = 0.1}", "not finite"},
		{line, "u", "u_t = 1e9*u_xx", "", "the limit is 1e+08"},
		{line, "h, u", "h_t + dx(h*u) = 0, dt(h*u) + dx(h*u^2 + h^2) = 0", `{t = 0: ["h = if(x < 0.5, 1, 0)", u = 0]}`, "small density in place of a vacuum"},
	} {
		if c.conditions == "" {
			c.conditions = "{t = 0: u = 1}"
		}
		p, err := Parse("domain: " + c.domain + "\nunknowns: [" + c.unknowns + "]\nequations: [" + c.equations + "]\nconditions: " + c.conditions)
		if err == nil {
			_, err = Classic(t.Context(), p, ClassicOptions{Scheme: Scheme{Cells: 20}})
		}
		if !IsMistake(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.equations, c.conditions, err, c.want)
		}
	}
}

func TestClassicRefusesBadOptions(t *testing.T) {
	sod := example(t, "sod")
	for want, s := range map[string]Scheme{
		"cannot solve on 0 cells": {},
		"no method \"fv3\"":       {Method: "fv3", Cells: 9},
		"fv2 has no degree":       {Cells: 9, Degree: 2},
		"no degree 6":             {Method: "dg", Cells: 9, Degree: 6},
		"fv1 has no limiter":      {Method: "fv1", Cells: 9, Limiter: "mc"},
		"no flux \"roe\"":         {Cells: 9, Flux: "roe"},
		"of -1 is not stable":     {Cells: 9, CFL: -1},
		"of NaN is not stable":    {Cells: 9, CFL: math.NaN()},
		"of 1.5 is not stable":    {Cells: 9, CFL: 1.5},
		"use one of them":         {Cells: 9, CFL: 0.5, Steps: 9},
		"cannot take -1 steps":    {Cells: 9, Steps: -1},
		"10 steps are not stable": {Cells: 900, Steps: 10},
		"of memory, and the":      {Method: "dg", Degree: 5, Cells: MaxCells},
		"use a limiter":           {Method: "dg", Degree: 5, Cells: 41, Limiter: "none"},
	} {
		if _, err := Classic(t.Context(), sod, ClassicOptions{Scheme: s}); !IsMistake(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", s, err, want)
		}
	}
	scan, small := example(t, "sod", "parameters.gamma=[1.1,2]"), Scheme{Cells: 9}
	for want, c := range map[string]struct {
		*Problem
		ClassicOptions
	}{
		"hllc needs a system like Euler's": {example(t, "mhd"), ClassicOptions{Scheme: Scheme{Cells: 9, Flux: "hllc"}}},
		"has no u_xt":                      {sod, ClassicOptions{Scheme: small, Expressions: []string{"u_xt"}}},
		"use a higher --degree":            {sod, ClassicOptions{Scheme: Scheme{Method: "dg", Degree: 1, Cells: 9}, Expressions: []string{"u_t"}}},
		"ask for fewer times":              {sod, ClassicOptions{Scheme: Scheme{Cells: 1e6}, Points: Selection{Grid: "t=1000"}}},
		"add --at gamma=VALUE":             {scan, ClassicOptions{Scheme: small}},
		"one value of the parameter":       {scan, ClassicOptions{Scheme: small, Points: Selection{Grid: "gamma=3"}}},
		"from 1.1 to 2":                    {scan, ClassicOptions{Scheme: small, Points: Selection{At: "gamma=3"}}},
	} {
		if _, err := Classic(t.Context(), c.Problem, c.ClassicOptions); !IsMistake(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Classic(ctx, sod, ClassicOptions{Scheme: small}); !errors.Is(err, context.Canceled) || IsMistake(err) {
		t.Errorf("after cancelling: %v", err)
	}
}

// Whatever the terms, conditions and scheme, a run gives finite values or a mistake.
func TestClassicOnRandomEquations(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(9, 9))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	factor := func() string {
		return pick("u", "v", "u*v", "2", "x", "t", "1/v", "exp(u)", "sqrt(v)", "(u + v)^2", "u/(u + v)", "sin(x*u)")
	}
	term := func() string {
		return pick(" + ", " - ") + fmt.Sprintf(pick("dx(%s*%s)", "dx(%s*%s)", "%s*%s", "%s*dx(%s)", "0.1*dt(%s*%s)", "0.01*dx(%s*dx(%s))"), factor(), factor())
	}
	solved := 0
	for range 300 {
		text := fmt.Sprintf("domain: {x: [0, 1], t: [0, 0.1]}\nunknowns: [u, v > 0]\nequations: [u_t%s%s = 0, v_t%s = 0]\nconditions: {t = 0: [u = %s, v = %s], boundary: %s}",
			term(), term(), term(), pick("0", "1", "sign(x - 0.3)"), pick("1", "x", "2 + cos(9*x)"), pick("u = 0", "[u = t, v = 1]", "[u_x = v, v_x = 0]", "u*v = 1"))
		p, err := Parse(text)
		if err != nil {
			continue
		}
		s := []Scheme{{Method: "fv1", Steps: 200}, {Steps: 200}, {Method: "dg", Steps: 200}}[random.IntN(3)]
		s.Cells = 4 + random.IntN(12)
		r, err := Classic(t.Context(), p, ClassicOptions{Scheme: s, Points: Selection{Grid: "x=11,t=3"}})
		if err != nil {
			if !IsMistake(err) {
				t.Errorf("%s\n%v", text, err)
			}
			continue
		}
		values := make([]float64, 2*r.Points.Len())
		must(0, r.Columns.Eval(values, r.Points.Append(nil, 0, r.Points.Len())))
		if solved++; slices.ContainsFunc(values, num.NotFinite) {
			t.Errorf("%s\n%+v gives %v", text, s, values)
		}
	}
	if solved < 50 {
		t.Errorf("only %d were solved", solved)
	}
}
