package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// Candidate is a term for diagnose to try. Its fields beyond the unknowns are Problem.Columns.
type Candidate struct {
	Text    string
	Formula *expr.Node
}

func (r *reader) parseCandidates() (trees []*syntax.Node) {
	const mostCandidates = 200
	members := r.file.Get("candidates").Members()
	if len(members) > mostCandidates {
		r.Fail(r.sectionPosition("candidates"), fmt.Sprintf("there are more than %d candidates", mostCandidates), "use fewer")
		return nil
	}
	for _, it := range members {
		if tree := r.Formula(it); tree != nil {
			trees = append(trees, tree)
		}
	}
	return trees
}

// keepColumns gives a set the columns that candidates name and the problem does not.
func (r *reader) keepColumns(d *dataFile, candidates []*syntax.Node, set *Dataset) {
	for _, name := range namesIn(candidates) {
		if _, derivative := r.scope.AsDerivative(name); r.scope.Find(name) != nil || derivative != nil || !hasKey(d.table.Columns, name) {
			continue
		}
		if !slices.Contains(r.Columns, name) {
			r.Columns = append(r.Columns, name)
		}
		set.Columns = append(set.Columns, make([][]float64, len(r.Columns)-len(set.Columns))...)
		set.Columns[slices.Index(r.Columns, name)] = d.column(name).of(d.rows)
	}
}

func (r *reader) readCandidates(trees []*syntax.Node) {
	locals := map[string]scope.Value{}
	for i, name := range r.Columns {
		locals[name] = scope.Scalar(r.g.Field(len(r.Unknowns)+i, ""))
	}
	for _, tree := range trees {
		v, trace := r.lower(tree, locals)
		if !r.isPointwise(tree, v, "a candidate") {
			continue
		}
		r.checkDerivations(trace, area{})
		text := words.OneLine(tree.Source)
		if tree.Kind == syntax.Sum || tree.Kind == syntax.Relation || tree.Is("neg") ||
			tree.Is("and") || tree.Is("or") || !v.IsScalar() && tree.Kind == syntax.Operator {
			text = "(" + text + ")"
		}
		for i, part := range r.final(v.Parts...) {
			if r.checkFinite(part, area{}, tree, trace) {
				r.Candidates = append(r.Candidates, Candidate{text + v.Subscript(i), part})
			}
		}
	}
}
