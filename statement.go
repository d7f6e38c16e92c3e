package gridless

import (
	"slices"
	"strings"
)

// Statement is a problem in the words of its file.
type Statement struct {
	// Objective is what is minimized, if anything.
	Objective string
	// Groups starts with the equations, and goes on with the conditions.
	Groups    []Group
	Constants []Constant
	// Definitions holds each as an equation.
	Definitions []string
}

// Group is equations that hold in each of some places. Their residuals are left out, and so are names that only repeat their text.
type Group struct {
	Places    []string
	Equations []Equation
}

// Statement returns the problem for showing. Unlike Check it plans nothing, and gives an equation between vectors once.
func (p *Problem) Statement() Statement {
	s := Statement{Constants: p.constants()}
	objective := p.inner.Objective
	if objective != nil {
		s.Objective = objective.Text
	}
	for i, term := range allTerms(p.inner) {
		var equations []Equation
		for _, e := range term.Equations {
			if objective != nil && e.Position == objective.Position {
				continue // it was derived
			}
			if strings.Contains(e.Name, e.Text) {
				e.Name = ""
			}
			if e.In != "" && e.Name == "" {
				e.Name = "in " + e.In
			}
			if last := len(equations) - 1; last < 0 || equations[last].Text != e.Text {
				equations = append(equations, Equation{Name: e.Name, Text: e.Text})
			}
		}
		if i > 0 && len(equations) == 0 {
			continue
		}
		if last := len(s.Groups) - 1; last > 0 && slices.Equal(s.Groups[last].Equations, equations) {
			s.Groups[last].Places = slices.Compact(append(s.Groups[last].Places, term.Name))
		} else {
			s.Groups = append(s.Groups, Group{[]string{term.Name}, equations})
		}
	}
	for _, d := range p.inner.Names.Defines {
		if len(d.Params) > 0 {
			d.Name += "(" + strings.Join(d.Params, ", ") + ")"
		}
		s.Definitions = append(s.Definitions, d.Name+" = "+d.Text)
	}
	return s
}
