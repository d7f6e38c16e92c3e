package gridless

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/stats"
)

// A distribution's mass outside the solved range is always reported. From these shares on it gets a warning, and is refused.
const warnedMass, refusedMass = 1e-6, 0.01

// variation divides a model's axes into those that vary and those that the points give.
type variation struct {
	points        *Points
	fixed, varied []int
	inputs        []stats.Input // one for each of varied
	scratch       []float64
}

// variation also notes the axes in the statistics.
func (m *Model) variation(f *Func, o StatsOptions, s *Statistics) (*variation, error) {
	names := m.inner.Names
	laws, err := readVary(names, o.Vary)
	if err != nil {
		return nil, err
	}
	// NaN marks the axes that are left to vary.
	open := f.columns.idleAxes()
	for _, a := range names.Axes {
		_, named := laws[a.Name]
		if _, whole := laws[a.Vector]; named || whole || a.Role == Parameter {
			open[a.Name] = coordinates{fixed: math.NaN()}
		}
	}
	v := &variation{}
	if v.points, err = o.Points.points(names, open); err != nil {
		return nil, err
	}
	if v.points.Len() > MaxStatsPoints {
		return nil, mistake("there are %d points, and statistics are limited to 100,000; use a coarser grid", v.points.Len())
	}
	for i, a := range names.Axes {
		if v.points.along[i].idle {
			continue
		}
		if !math.IsNaN(v.points.along[i].fixed) {
			if _, named := laws[a.Name]; named {
				return nil, mistake("the axis %s is given twice, by --vary and by the points", a.Name)
			}
			v.fixed, s.fixed = append(v.fixed, i), append(s.fixed, a.Name)
			continue
		}
		input, text, err := readInput(names, a, cmp.Or(laws[a.Name], laws[a.Vector]))
		if err != nil {
			return nil, mistake("--vary %s=%s: %w", a.Name, text, err)
		}
		if err := s.note(a, text, input.Outside(), o.Truncate); err != nil {
			return nil, err
		}
		v.varied, v.inputs = append(v.varied, i), append(v.inputs, input)
	}
	if len(v.varied) == 0 {
		return nil, mistake("no axis is left to vary; solve with parameters, and name them with --vary in place of --at")
	}
	if len(v.varied) > MaxStatsAxes {
		return nil, mistake("%d axes would vary, and the limit is %d; fix some with --at", len(v.varied), MaxStatsAxes)
	}
	return v, nil
}

// note records the distribution of an axis, unless too much of it is outside the range.
func (s *Statistics) note(a Axis, law string, outside float64, truncate bool) error {
	finding := fmt.Sprintf("%s%% of %s lies outside the range [%g, %g] that %s was solved for", percent(outside), law, a.Lo, a.Hi, a.Name)
	switch {
	case !(outside < 1-1e-6):
		return mistake("all of %s lies outside the range [%g, %g] that %s was solved for; solve over a range that holds it", law, a.Lo, a.Hi, a.Name)
	case outside > refusedMass && !truncate:
		return mistake("%s; solve over a wider range, or leave that part out with --truncate", finding)
	case outside > warnedMass:
		s.Warnings = append(s.Warnings, finding+", and is left out")
	}
	s.Varied, s.varied = append(s.Varied, Varied{a.Name, law, outside}), append(s.varied, a)
	return nil
}

// percent has two digits, and more where those would round a share up to all.
func percent(share float64) string {
	if share > 0.99 {
		return fmt.Sprintf("%.6g", 100*share)
	}
	return fmt.Sprintf("%.2g", 100*share)
}

// readVary returns the text of the distribution of each name. It is empty for a bare name.
func readVary(names problem.Names, lists []string) (map[string]string, error) {
	var all []string
	for _, a := range names.Axes {
		all = append(all, a.Name)
	}
	laws := map[string]string{}
	for _, item := range splitItems(strings.Join(lists, ",")) {
		name, law, _ := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if name == "" || !slices.ContainsFunc(names.Axes, func(a Axis) bool { return a.Name == name || a.Vector == name }) {
			return nil, mistake("--vary: there is no axis %q; the axes are %s", name, brief(all))
		}
		if _, given := laws[name]; given {
			return nil, mistake("--vary: the axis %s is given twice", name)
		}
		laws[name] = strings.TrimSpace(law)
	}
	return laws, nil
}

// readInput also returns the text of the distribution. Without one, the axis varies evenly.
func readInput(names problem.Names, a Axis, text string) (stats.Input, string, error) {
	switch {
	case a.Values != nil && text != "":
		return stats.Input{}, text, errors.New("the listed values of a parameter are all as likely; leave the distribution out, or fix one with --at")
	case a.Values != nil:
		return stats.Input{Law: stats.Choice(a.Values.Numbers), Lo: math.Inf(-1), Hi: math.Inf(1)}, "any of its values", nil
	case text == "" && a.Log:
		text = fmt.Sprintf("loguniform(%g, %g)", a.Lo, a.Hi)
	case text == "":
		text = fmt.Sprintf("uniform(%g, %g)", a.Lo, a.Hi)
	}
	law, err := readLaw(names, text)
	return stats.Input{Law: law, Lo: a.Lo, Hi: a.Hi, Log: a.Log}, text, err
}

func readLaw(names problem.Names, text string) (stats.Law, error) {
	name, list, opened := strings.Cut(text, "(")
	list, closed := strings.CutSuffix(list, ")")
	if !opened || !closed {
		return nil, fmt.Errorf("this is no distribution; write one of %s", strings.Join(stats.Laws(), ", "))
	}
	var args []float64
	for _, item := range splitItems(list) {
		value, err := names.Number(item)
		if err != nil {
			return nil, err
		}
		args = append(args, value)
	}
	return stats.NewLaw(strings.TrimSpace(name), args)
}
