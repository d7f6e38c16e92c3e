package gridless

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/gridless-pde/gridless/internal/diagnosis"
)

// Question is one that a diagnosis answers, with a line for each measured quantity or equation that it concerns.
type Question struct {
	Question string   `json:"question"`
	Answer   []string `json:"answer"`
}

func (d *Diagnosis) answer() []Question {
	// each asks about the equations that were tested, or only about those that fall short.
	each := func(all bool, describe func(Verdict) string) (lines []string) {
		for _, name := range d.Names {
			if v := d.Equations[name]; v.Supplies == "" && (all || !v.Sufficient) {
				lines = append(lines, name+": "+describe(v))
			}
		}
		if lines == nil {
			return []string{"there is no mismatch"}
		}
		return lines
	}
	return []Question{
		{"Can the measurements be trusted?", d.trust()},
		{"Does the model suffice?", d.sufficiency()},
		{"How far is the model from the data?", each(true, func(v Verdict) string {
			return fmt.Sprintf("its sides differ by %.3g (rms); under smooth bumps, by %.1f times what the noise would cause", v.RMS, v.Significance)
		})},
		{"What form has the mismatch?", each(false, describeForm)},
		{"How can the model be enriched?", each(false, describeTerms)},
		{"Does the mismatch point to missing physics?", each(false, describePhysics)},
	}
}

func (d *Diagnosis) trust() (lines []string) {
	const far = 1.5
	for _, m := range d.Data {
		if m.RMS == nil {
			continue
		}
		line := fmt.Sprintf("%s in %s scatters by %.3g about a smooth fit", m.Quantity, m.File, *m.RMS)
		if m.HeldOut != nil {
			line += fmt.Sprintf(", and by %.3g where it is held out", *m.HeldOut)
		}
		if !m.NoiseEstimated && *m.RMS > far**m.Noise {
			line += fmt.Sprintf(", which belies its noise of %.3g", *m.Noise)
		} else if !m.NoiseEstimated {
			line += fmt.Sprintf(", within its noise of %.3g", *m.Noise)
		}
		lines = append(lines, line)
	}
	return append(lines, "no fit can show a smooth error of calibration")
}

func (d *Diagnosis) sufficiency() []string {
	lines := []string{"no"}
	if d.Sufficient {
		lines[0] = "yes, as far as these data show"
	}
	for _, name := range d.Names {
		switch v := d.Equations[name]; {
		case v.Supplies != "":
			lines = append(lines, fmt.Sprintf("%s is not tested: it gives %s, which has no data", name, v.Supplies))
		case isHardlyTested(v):
			lines = append(lines, name+" is hardly tested")
		case v.Sufficient:
			lines = append(lines, fmt.Sprintf("%s holds; a term above about %.2g%% of its own would show", name, 100*v.Detectable))
		default:
			lines = append(lines, name+" does not hold")
		}
	}
	return lines
}

func describeForm(v Verdict) string {
	line := fmt.Sprintf("its mean is %.3g", v.Mean)
	for i, axis := range slices.Sorted(maps.Keys(v.Within)) {
		if i == 0 {
			line += ", and most of it lies at"
		} else {
			line += ","
		}
		line += fmt.Sprintf(" %s in [%.3g, %.3g]", axis, v.Within[axis][0], v.Within[axis][1])
	}
	return line
}

func describeTerms(v Verdict) string {
	if len(v.Terms) == 0 {
		return "no few terms of the library explain it; add candidates, or add a source and solve to see its shape"
	}
	line := "add " + diagnosis.Sum(v.Terms) + " to the right side"
	if v.Complete {
		return line + ", which leaves only noise"
	}
	return line + fmt.Sprintf(", which explains %.3g%% of its square, but leaves %.1f times the noise",
		100*(1-math.Pow(v.Remaining/v.Significance, 2)), v.Remaining)
}

func describePhysics(v Verdict) string {
	const oneSided = 0.1
	var parts []string
	for _, t := range v.Terms {
		part := fmt.Sprintf("%s (%.4g ± %.2g) is %s", t.Term, t.Coefficient, t.Stderr, t.Meaning)
		if len(t.Alternatives) > 0 {
			part += ", though " + brief(t.Alternatives) + " would fit as well"
		}
		parts = append(parts, part)
	}
	switch {
	case parts != nil:
		return strings.Join(parts, "; ")
	case math.Abs(v.Mean) > oneSided*v.RMS:
		return "it does not average out, which points to a source or sink, such as a reaction or an outer force"
	}
	return "it averages out, which points to a flux or a force that only moves things about"
}

// String returns what the command diagnose prints: the answers, and then any corrected equations as YAML. It leaves out the warnings.
func (d *Diagnosis) String() string {
	var text strings.Builder
	for i, q := range d.Questions {
		fmt.Fprintf(&text, "%d. %s\n", i+1, q.Question)
		for _, line := range q.Answer {
			fmt.Fprintf(&text, "   %s\n", strings.Map(printable, line))
		}
	}
	var equations []any
	changed := false
	for _, name := range d.Names {
		v := d.Equations[name]
		changed = changed || len(v.Terms) > 0
		if strings.Contains(name, "=") {
			equations = append(equations, v.Corrected)
		} else {
			equations = append(equations, Map{{name, v.Corrected}})
		}
	}
	if changed {
		corrected, _ := yaml.Dump(Map{{"equations", equations}}, yaml.WithIndent(2),
			yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1)) // strings always encode
		fmt.Fprintf(&text, "\n%s", corrected)
	}
	return text.String()
}
