package problem

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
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
func (r *reader) declare(key *document.Item, symbol *scope.Symbol) bool {
	name := syntax.Brief(symbol.Name)
	if !syntax.IsName(symbol.Name) {
		r.Fail(key.At, name+" cannot be a name", "start with a letter and go on with letters, digits and _; and, or and not are taken")
		return false
	}
	if first := r.scope.Find(symbol.Name); first != nil {
		r.Fail(key.At, fmt.Sprintf("%s is already declared as %s on %s", name, first.Kind, r.declaredAt[symbol.Name].Where()),
			"rename or remove one of the two")
		return false
	}
	r.scope.Declare(symbol)
	r.declarations, r.declaredAt[symbol.Name] = append(r.declarations, declaration{symbol, key.At}), key.At
	return true
}

func (r *reader) declareConstants() {
	staged := map[string]bool{}
	for _, stage := range r.file.Get("train").Get("stages").Members() {
		if set := stage.Get("set"); set != nil {
			for _, e := range set.Entries {
				staged[e.Key.Text] = true
			}
		}
	}
	for _, e := range r.Entries(r.file.Get("constants"), "nu: 0.01") {
		symbol := &scope.Symbol{Name: e.Key.Text, Kind: scope.Constant}
		if !r.declare(e.Key, symbol) {
			continue
		}
		value, from := e.Value, (*document.Item)(nil)
		if value.Is(document.Mapping) {
			o := r.Options(value, constantKeys)
			if file := o.Get("file"); file != nil {
				if len(o.Given) > 1 {
					r.Fail(value.At, "a constant from a file takes no other key", "keep either file or value")
				}
				symbol.Value = r.readMatrix(file)
				continue
			}
			value, from = r.Require(o, "value", "0.01"), o.Get("anneal_from")
		}
		switch {
		case from != nil || staged[symbol.Name]:
			r.anneal(symbol, value, from)
		case value.IsBlockList() && len(value.Items) > 1:
			r.fix(symbol, r.Parse(value))
		default:
			r.fix(symbol, r.Formula(value))
		}
	}
}

// fix makes a symbol a plain constant. It may follow annealed constants and parameters.
func (r *reader) fix(symbol *scope.Symbol, tree *syntax.Node) {
	symbol.Body = tree
	symbol.Finish = func(v scope.Value) scope.Value {
		for _, leaf := range expr.Sorted(v.Parts, nil) {
			if leaf.Kind == expr.Field || leaf.Kind == expr.Input && !scope.IsImaginaryUnit(leaf) || leaf.Kind == expr.Axis && r.Axes[leaf.Index].Role != Parameter {
				r.FailIn(tree.Start, fmt.Sprintf("the constant %s depends on %s", symbol.Name, r.Print(leaf)), "move it to define")
				return scope.Value{}
			}
		}
		if v.Uses(expr.Mean) {
			r.FailIn(tree.Start, "the constant "+symbol.Name+" holds an integral that does not come to a plain number", "move it to define")
			return scope.Value{}
		}
		if slices.ContainsFunc(r.final(v.Parts...), func(n *expr.Node) bool { return !num.Finite(n.Value) }) {
			r.FailIn(tree.Start, symbol.Name+" is not finite at the final value of the annealed constants", "end the annealing short of that value")
			return scope.Value{}
		}
		return v
	}
}

// anneal makes a symbol a slot. With no from, only stages change it.
func (r *reader) anneal(symbol *scope.Symbol, value, from *document.Item) {
	slot := len(r.Annealed)
	r.Annealed = append(r.Annealed, Annealed{Name: symbol.Name})
	symbol.Finish = func(scope.Value) scope.Value {
		what := "a constant that changes during training"
		last, ok := r.number(value, what)
		first, known := last, true
		if from != nil {
			first, known = r.number(from, what)
		}
		r.Annealed[slot].From, r.Annealed[slot].Value = first, last
		if !ok || !known {
			return scope.Value{}
		}
		return scope.Scalar(r.g.Slot(slot))
	}
}

// readFile hands the file that an item names to a reader of package table, and reports whether all went well.
func (r *reader) readFile(it *document.Item, read func(name string, file io.Reader) error) bool {
	if !r.Expect(it, "the name of a CSV file", document.Scalar) {
		return false
	}
	path := it.Text
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		r.Fail(it.At, path+" is not a file", "name a CSV file")
		return false
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		r.Fail(it.At, "there is no file "+filepath.ToSlash(path), pathRemedy(it.Text))
		return false
	}
	if err != nil {
		r.Fail(it.At, "cannot "+err.Error(), "check the path and its permissions")
		return false
	}
	defer file.Close()
	if err = read(it.Text, file); err == nil {
		r.noteFile(it.Text, file)
	} else if mistake, ok := errors.AsType[*table.Error](err); ok {
		r.Fail(it.At, mistake.Where()+": "+mistake.Cause, mistake.Remedy)
	}
	return err == nil
}

func pathRemedy(path string) string {
	switch {
	case strings.ContainsAny(path, "“”‘"):
		return `write the name with plain " marks, or with none`
	case strings.Contains(path, `\`) && filepath.Separator != '\\':
		return "write the path with /, which works on every system"
	case strings.HasPrefix(path, "~"):
		return "write the home folder out, since only a shell knows ~"
	}
	return "paths are relative to the problem file"
}

func (r *reader) readMatrix(it *document.Item) scope.Value {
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
	for _, e := range r.Entries(r.file.Get("define"), "E: rho*u^2/2") {
		head := r.Parse(e.Key)
		if head == nil {
			continue
		}
		symbol := &scope.Symbol{Name: e.Key.Text, Kind: scope.Define, Body: r.Formula(e.Value)}
		if head.Kind == syntax.Call {
			symbol.Name = head.Text
			taken := map[string]bool{}
			for _, param := range head.Args {
				if param.Kind != syntax.Name || taken[param.Text] {
					r.FailIn(param.Start, "each argument of a definition must be a name of its own", "write it like f(a, b): a*b")
					symbol.Body = nil
				}
				symbol.Params, taken[param.Text] = append(symbol.Params, param.Text), true
			}
		}
		r.declare(e.Key, symbol)
	}
}

// resolveNames evaluates every declaration, so that the mistakes of unused ones show too.
func (r *reader) resolveNames() {
	for _, d := range r.declarations {
		if base, axes := r.scope.AsDerivative(d.Name); axes != nil {
			r.Fail(d.at, fmt.Sprintf("the name %s also reads as a derivative of %s", d.Name, base),
				"rename it, for instance to "+base+d.Name[len(base)+1:])
		}
		r.scope.Resolve(d.Symbol)
	}
}

// checkOverridesUsed catches a misspelt name in an override, which would otherwise change nothing.
func (r *reader) checkOverridesUsed() {
	for _, d := range r.declarations {
		if !r.HasMistakes() && d.at.IsOverride() && !d.Used &&
			(d.Kind == scope.Constant || d.Kind == scope.Axis && r.file.Get("parameters").Find(d.Name) >= 0) {
			known := slices.DeleteFunc(r.scope.Names(scope.Constant), func(name string) bool { return name == d.Name })
			r.FailUnknown(document.Text(d.at, d.Name), "name", "this problem", known)
		}
	}
}
