package problem

import (
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// A complex field h is two unknowns in a row, named re(h) and im(h).

// PartNames returns the names of a complex field's parts.
func PartNames(field string) (re, im string) { return "re(" + field + ")", "im(" + field + ")" }

// ComplexField returns the field that a name is a part of, or nothing. Other is 1 if the other part follows it, and -1 if that comes before.
func ComplexField(name string) (field string, other int) {
	inner, closed := strings.CutSuffix(name, ")")
	switch part, field, _ := strings.Cut(inner, "("); {
	case closed && part == "re":
		return field, 1
	case closed && part == "im":
		return field, -1
	}
	return "", 0
}

// Partner returns the index of the other part of a complex field, or for a real unknown its own.
func (p *Problem) Partner(unknown int) int {
	_, other := ComplexField(p.Unknowns[unknown].Name)
	return unknown + other
}

// makeComplex turns the last unknown into a pair.
func (r *reader) makeComplex(symbol *scope.Symbol, e unknownEntry) {
	k := len(r.Unknowns) - 1
	r.Unknowns = append(r.Unknowns, r.Unknowns[k])
	r.Unknowns[k].Name, r.Unknowns[k+1].Name = PartNames(symbol.Name)
	symbol.Value = r.scope.Complex(r.g.Field(k, ""), r.g.Field(k+1, ""))
	if e.relations != nil || e.Get("min") != nil || e.Get("max") != nil || e.Get("form") != nil {
		r.Fail(r.Unknowns[k].Position, "the complex unknown "+symbol.Name+" cannot have a bound or a form",
			"state it as a condition on re(...), im(...) or abs(...)")
	}
}

// partFor returns the part of a formula that suits an unknown: all of it, unless that is a part of a complex field.
func partFor(u Unknown, tree *syntax.Node) *syntax.Node {
	if field, _ := ComplexField(u.Name); field == "" || tree == nil {
		return tree
	}
	call := *tree
	call.Kind, call.Text, call.Args = syntax.Call, u.Name[:len("re")], []*syntax.Node{tree}
	return &call
}

// realStatements returns a statement as it is, or if it is complex, one for each part that says anything.
func (r *reader) realStatements(st statement) (parts []statement) {
	v := scope.Scalar(st.Residual)
	if !v.IsComplex() {
		return []statement{st}
	}
	re, im := r.scope.Parts(st.tree, v)
	for i, part := range slices.Concat(re.Parts, im.Parts) {
		if own := st; !part.Is(0) {
			own.Name, own.Residual = st.Name+[]string{" (real part)", " (imaginary part)"}[i], part
			parts = append(parts, own)
		}
	}
	if re.Failed() {
		r.FailSilently()
	}
	return parts
}

// fieldNames returns those of the unknowns, with two for a complex one.
func (r *reader) fieldNames() (names []string) {
	for _, name := range r.scope.Names(scope.Unknown) {
		if re, im := PartNames(name); r.scope.Find(name).Value.IsComplex() {
			names = append(names, re, im)
		} else {
			names = append(names, name)
		}
	}
	return names
}

// fieldSymbol returns the symbol of the i-th stored field, or nil for an imaginary part, which its real part declares.
// Names that do not pair up are left as they are, and are then no valid names.
func (r *reader) fieldSymbol(names []string, i int) *scope.Symbol {
	field, other := ComplexField(names[i])
	re, im := PartNames(field)
	switch first := min(i, i+other); {
	case other == 0 || first < 0 || first+1 == len(names) || names[first] != re || names[first+1] != im:
		return &scope.Symbol{Name: names[i], Kind: scope.Unknown, Value: scope.Scalar(r.g.Field(i, ""))}
	case other > 0:
		return &scope.Symbol{Name: field, Kind: scope.Unknown, Value: r.scope.Complex(r.g.Field(i, ""), r.g.Field(i+1, ""))}
	}
	return nil
}

// columnNames returns the headers that stand for an unknown: its name, and for a part of a complex field the definitions that equal it.
func (r *reader) columnNames(unknown int) []string {
	names := []string{r.Unknowns[unknown].Name}
	for _, d := range r.declarations {
		if r.Partner(unknown) != unknown && d.Kind == scope.Define && d.Value.IsScalar() && d.Value.Parts[0] == r.g.Field(unknown, "") {
			names = append(names, d.Name)
		}
	}
	return names
}
