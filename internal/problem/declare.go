package problem

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/table"
)

// declaration is a name that the file gives, and where.
type declaration struct {
	*scope.Symbol
	at Position
}

// declare adds a symbol, and reports whether its name is valid and new.
func (r *reader) declare(key *item, symbol *scope.Symbol) bool {
	name := syntax.Brief(symbol.Name)
	if !syntax.IsName(symbol.Name) {
		r.fail(key.at, name+" cannot be a name", "start with a letter and go on with letters, digits and _; and, or and not are taken")
		return false
	}
	if first := r.scope.Find(symbol.Name); first != nil {
		r.fail(key.at, fmt.Sprintf("%s is already declared as %s on %s", name, first.Kind, r.declaredAt[symbol.Name].where()), "rename or remove one of the two")
		return false
	}
	r.scope.Declare(symbol)
	r.declarations, r.declaredAt[symbol.Name] = append(r.declarations, declaration{symbol, key.at}), key.at
	return true
}

func (r *reader) declareConstants() {
	staged := map[string]bool{}
	for _, stage := range r.file.get("train").get("stages").members() {
		if set := stage.get("set"); set != nil {
			for _, e := range set.entries {
				staged[e.key.text] = true
			}
		}
	}
	for _, e := range r.entries(r.file.get("constants"), "nu: 0.01") {
		symbol := &scope.Symbol{Name: e.key.text, Kind: scope.Constant}
		if !r.declare(e.key, symbol) {
			continue
		}
		value, from := e.value, (*item)(nil)
		if value.is(mapping) {
			o := r.options(value, constantKeys)
			if file := o.get("file"); file != nil {
				if len(o.given) > 1 {
					r.fail(value.at, "a constant from a file takes no other key", "keep either file or value")
				}
				symbol.Value = r.readMatrix(file)
				continue
			}
			value, from = r.require(o, "value", "0.01"), o.get("anneal_from")
		}
		switch {
		case from != nil || staged[symbol.Name]:
			r.anneal(symbol, value, from)
		case value.isBlockList() && len(value.items) > 1:
			r.fix(symbol, r.parse(value))
		default:
			r.fix(symbol, r.formula(value))
		}
	}
}

// fix makes a symbol a plain constant. It may follow annealed constants and parameters.
func (r *reader) fix(symbol *scope.Symbol, tree *syntax.Node) {
	symbol.Body = tree
	symbol.Finish = func(v scope.Value) scope.Value {
		for _, leaf := range expr.Sorted(v.Parts, nil) {
			if leaf.Kind == expr.Field || leaf.Kind == expr.Input && !scope.IsImaginaryUnit(leaf) || leaf.Kind == expr.Axis && r.Axes[leaf.Index].Role != Parameter {
				r.failIn(tree.Start, fmt.Sprintf("the constant %s depends on %s", symbol.Name, r.Print(leaf)), "move it to define")
				return scope.Value{}
			}
		}
		if v.Uses(expr.Mean) {
			r.failIn(tree.Start, "the constant "+symbol.Name+" holds an integral that does not come to a plain number", "move it to define")
			return scope.Value{}
		}
		if slices.ContainsFunc(r.final(v.Parts...), func(n *expr.Node) bool { return !finite(n.Value) }) {
			r.failIn(tree.Start, symbol.Name+" is not finite at the final value of the annealed constants", "end the annealing short of that value")
			return scope.Value{}
		}
		return v
	}
}

// anneal makes a symbol a slot. With no from, only stages change it.
func (r *reader) anneal(symbol *scope.Symbol, value, from *item) {
	slot := len(r.Annealed)
	r.Annealed = append(r.Annealed, Annealed{Name: symbol.Name})
	symbol.Finish = func(scope.Value) scope.Value {
		what := "a constant that changes during training"
		last, ok := r.number(value, what)
		first, known := last, true
		if from != nil {
			first, known = r.number(from, what)
		}
		if r.Annealed[slot].From, r.Annealed[slot].Value = first, last; !ok || !known {
			return scope.Value{}
		}
		return scope.Scalar(r.g.Slot(slot))
	}
}

// readFile hands the file that an item names to a reader of package table, and reports whether all went well.
func (r *reader) readFile(it *item, read func(name string, file io.Reader) error) bool {
	if !r.expect(it, "the name of a CSV file", scalar) {
		return false
	}
	path := it.text
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		r.fail(it.at, path+" is not a file", "name a CSV file")
		return false
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		r.fail(it.at, "there is no file "+filepath.ToSlash(path), "paths are relative to the problem file")
		return false
	} else if err != nil {
		r.fail(it.at, "cannot "+err.Error(), "check the path and its permissions")
		return false
	}
	defer file.Close()
	r.noteFile(it.text, file)
	err = read(it.text, file)
	if mistake, ok := errors.AsType[*table.Error](err); ok {
		r.fail(it.at, mistake.Where()+": "+mistake.Cause, mistake.Remedy)
	}
	return err == nil
}

func (r *reader) readMatrix(it *item) scope.Value {
	var rows [][]float64
	if !r.readFile(it, func(name string, file io.Reader) (err error) {
		rows, err = table.ReadMatrix(name, file, scope.MaxNodes)
		return err
	}) {
		return scope.Value{}
	}
	shape := slices.DeleteFunc([]int{len(rows), len(rows[0])}, func(size int) bool { return size == 1 })
	return constantValue(r.g, shape, slices.Concat(rows...))
}

func constantValue(g *expr.Graph, shape []int, numbers []float64) scope.Value {
	v := scope.Value{Shape: shape, Parts: make([]*expr.Node, len(numbers))}
	for i, number := range numbers {
		v.Parts[i] = g.Const(number)
	}
	return v
}

func (r *reader) declareDefinitions() {
	for _, e := range r.entries(r.file.get("define"), "E: rho*u^2/2") {
		head := r.parse(e.key)
		if head == nil {
			continue
		}
		symbol := &scope.Symbol{Name: e.key.text, Kind: scope.Define, Body: r.formula(e.value)}
		if head.Kind == syntax.Call {
			symbol.Name = head.Text
			for _, param := range head.Args {
				if param.Kind != syntax.Name || slices.Contains(symbol.Params, param.Text) {
					r.failIn(param.Start, "each argument of a definition must be a name of its own", "write it like f(a, b): a*b")
					symbol.Body = nil
				}
				symbol.Params = append(symbol.Params, param.Text)
			}
		}
		r.declare(e.key, symbol)
	}
}

// resolveNames evaluates every declaration, so that the mistakes of unused ones show too.
func (r *reader) resolveNames() {
	for _, d := range r.declarations {
		if base, axes := r.scope.AsDerivative(d.Name); axes != nil {
			r.fail(d.at, fmt.Sprintf("the name %s also reads as a derivative of %s", d.Name, base), "rename it, for instance to "+base+d.Name[len(base)+1:])
		}
		r.scope.Resolve(d.Symbol)
	}
}

// checkOverridesUsed catches a misspelt name in an override, which would otherwise change nothing.
func (r *reader) checkOverridesUsed() {
	for _, d := range r.declarations {
		if len(r.mistakes) == 0 && d.at.File == overridesFile && !d.Used && (d.Kind == scope.Constant || d.Kind == scope.Axis && r.file.get("parameters").find(d.Name) >= 0) {
			known := slices.DeleteFunc(r.scope.Names(scope.Constant), func(name string) bool { return name == d.Name })
			r.unknown(&item{at: d.at, text: d.Name}, "name", "this problem", known)
		}
	}
}
