package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

const maxOutputs = 100

// Output is an expression over the solution, which Names.Expression reads.
type Output struct {
	Text string
	// Axes lists those along which it varies.
	Axes []int
}

func (r *reader) readOutputs() {
	members := r.file.Get("outputs").Members()
	if len(members) > maxOutputs {
		r.Fail(r.sectionPosition("outputs"), "there are more than "+words.Count(maxOutputs, "output"), "list fewer, and use eval for the others")
		return
	}
	for _, it := range members {
		output, _ := r.output(it, "an output")
		if output == nil {
			continue
		}
		if slices.ContainsFunc(r.Outputs, func(other Output) bool { return other.Text == output.Text }) {
			r.Fail(it.At, syntax.Brief(output.Text)+" is already among the outputs", "list it once")
		}
		r.Outputs = append(r.Outputs, *output)
	}
}

func (r *reader) readGoal(it *document.Item) {
	goal, v := r.output(it, "the goal")
	switch {
	case goal == nil:
	case !v.Uses(expr.Field):
		r.Fail(it.At, "the goal says nothing about any unknown", "name what must be accurate, such as u(x=0) or integral(u)")
	case r.Eigen != nil:
		r.Unsupported(it.At, "a goal together with eigen", "remove it; the tolerance applies to the modes and their eigenvalues")
	default:
		r.Train.Goal = goal
	}
}

// output checks an expression as eval would. It is nil after a mistake, and for an absent item.
func (r *reader) output(it *document.Item, what string) (*Output, scope.Value) {
	if !r.Expect(it, "a name from define, or an expression", document.Scalar) {
		return nil, scope.Value{}
	}
	tree := r.Formula(it)
	v, _ := r.lower(tree, nil)
	if v.Failed() || !r.soundDomain || !r.soundUnknowns {
		return nil, v
	}
	re, im := r.scope.Parts(tree, v)
	if !r.free(tree, re, what, expr.Input) || !r.free(tree, im, what, expr.Input) {
		return nil, v
	}
	output := &Output{Text: words.OneLine(tree.Source)}
	for _, part := range v.Parts {
		r.settled(tree, part, area{}, false)
	}
	for axis := range r.Axes {
		if slices.ContainsFunc(v.Parts, func(part *expr.Node) bool { return r.variesAlong(part, axis) }) {
			output.Axes = append(output.Axes, axis)
		}
	}
	return output, v
}
