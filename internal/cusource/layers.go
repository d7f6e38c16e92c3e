package cusource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// quadRegisters is the room in a thread for one group of a tensor's patch.
func (p *programPrinter) quadRegisters() int { return int(p.precision) }

// isHeavy reports whether a stage's weights are too many for each group to load them again.
func (p *programPrinter) isHeavy(s *stage) bool {
	const lightBytes = 16 << 10
	return slices.ContainsFunc(s.steps, func(step compile.Step) bool {
		product, ok := step.(*compile.Product)
		return ok && product.Weights.Rows*product.Weights.Columns*int(p.precision) >= lightBytes
	})
}

// needsRegisters reports whether a stage does better with few threads that have many registers.
func (p *programPrinter) needsRegisters(s *stage) bool {
	const few = 32
	return s.kind == ofLayer && (s.results()*p.quadRegisters() > few || p.isHeavy(s))
}

// layerPrinter writes the function for one stage of a layer. In it, a tensor is an array with a Quad for each group of a patch.
type layerPrinter struct {
	*programPrinter
	call
	stage       *stage
	patchGroups int
	names       map[compile.Tensor]string
}

func (p *programPrinter) layer(s *stage) {
	// Registers hold the products' results, and as much again of what the formula loads meanwhile.
	const resultRegisters = 80
	l := &layerPrinter{programPrinter: p, stage: s, patchGroups: 1, names: map[compile.Tensor]string{}}
	if p.isHeavy(s) {
		rounds := max(p.Threads/warpThreads/num.CeilDiv(s.rows, factorRows), num.CeilDiv(p.groups, max(1, resultRegisters/(s.results()*p.quadRegisters()))))
		l.patchGroups = num.CeilDiv(p.groups, rounds)
	}
	var products []*compile.Product
	var formulas []*compile.Formula
	for _, step := range s.steps {
		if product, ok := step.(*compile.Product); ok {
			products = append(products, product)
		} else {
			formulas = append(formulas, step.(*compile.Formula))
		}
	}
	l.line("typedef T R;\nfor (Patch<%d, %d> patch = {WARP, arena.groups}; patch.has(0); patch.index += WARPS) {", s.rows, l.patchGroups)
	// Loads that come before the products hide behind them, if there are registers to spare.
	if len(formulas) > 0 && len(formulas[0].Inputs)*l.patchGroups*p.quadRegisters() <= 2*resultRegisters*fewThreads/p.Threads {
		l.loadInputs(formulas[0])
	}
	l.products(products)
	for _, f := range formulas {
		l.loadInputs(f)
	}
	l.formulas(formulas)
	l.line("}")
	p.finish(&l.call, "Arena arena, const T *packed", "tile.arena, job.packed")
}

func (l *layerPrinter) declare(t compile.Tensor) {
	l.names[t] = fmt.Sprint("q", len(l.names))
	l.line("Quad %s[%d] = {};", l.names[t], l.patchGroups)
}

func (l *layerPrinter) load(t compile.Tensor) {
	l.declare(t)
	passing := l.places[t].far && l.lastRead[t] == l.stage.index
	l.line("patch.load<%d, %t>(%s, %s);", l.Tensors[t].Rows, passing, l.names[t], l.tensor(l.places[t]))
}

func (l *layerPrinter) loadInputs(f *compile.Formula) {
	for _, in := range f.Inputs {
		if l.names[in.Tensor] == "" && !l.stage.written[in.Tensor] {
			l.load(in.Tensor)
		}
	}
}

// products writes one loop for all the channels of each matrix.
func (l *layerPrinter) products(products []*compile.Product) {
	var matrices []compile.Matrix
	channels := map[compile.Matrix][]string{}
	for _, product := range products {
		if l.names[product.To] == "" && product.Accumulate {
			l.load(product.To)
		} else if l.names[product.To] == "" {
			l.declare(product.To)
		}
		if channels[product.Weights] == nil {
			matrices = append(matrices, product.Weights)
		}
		channels[product.Weights] = append(channels[product.Weights], fmt.Sprintf("{%s, %s}", l.names[product.To], l.tensor(l.places[product.From])))
	}
	for _, m := range matrices {
		// A step takes long enough to hide the next one's load if it has this many products.
		const hiding, mostAhead = 32, 4
		ahead := min(num.CeilDiv(m.Columns, factorColumns), mostAhead, num.CeilDiv(hiding, len(channels[m])*l.patchGroups))
		l.line("product<%d, %d>(patch, packed + %s, {%s});", m.Columns, ahead, l.parameter(l.packMatrix(m)), strings.Join(channels[m], ", "))
	}
	for _, product := range products {
		if product.Bias != compile.NoBias {
			l.line("patch.addBias(%s, packed + %s);", l.names[product.To], l.parameter(l.packBias(product.Bias, l.stage.rows)))
		}
	}
}

// formulas applies them to one group after another, and stores what later stages need.
func (l *layerPrinter) formulas(formulas []*compile.Formula) {
	for _, f := range formulas {
		for _, out := range f.Outputs {
			l.declare(out.Tensor)
		}
	}
	l.line("EACH(g, %d) if (patch.has(g)) {", l.patchGroups)
	for _, f := range formulas {
		l.line("EACH(i, 4) {")
		for i, name := range l.formula(f, func(t compile.Tensor) string { return l.names[t] + "[g].at[i]" }) {
			l.line("%s[g].at[i] = %s;", l.names[f.Outputs[i].Tensor], name)
		}
		l.line("}")
	}
	for _, t := range l.stage.writes {
		if at, handedOn := l.places[t]; handedOn {
			l.line("patch.store(%s, g, %s[g]);", l.tensor(at), l.names[t])
		}
	}
	l.line("}")
}

// elements gives a thread one element at a time. Inputs are read where they are used, and results stored at once.
func (p *programPrinter) elements(s *stage) {
	f, c, names := s.steps[0].(*compile.Formula), &call{}, map[*expr.Node]string{}
	c.line("typedef T R;\n#pragma unroll 1\nfor (int i = THREAD; i < arena.groups * %d; i += THREADS) {", s.rows*GroupPoints)
	for _, in := range f.Inputs {
		index := "[i]"
		if p.Tensors[in.Tensor].Rows == 1 {
			index = fmt.Sprintf("[i / %d * 8 + i %% 8]", s.rows*GroupPoints)
		}
		names[in.Node] = c.tensor(p.places[in.Tensor]) + index
	}
	for _, out := range f.Outputs {
		if at, handedOn := p.places[out.Tensor]; handedOn {
			c.line("%s[i] = %s;", c.tensor(at), c.formulas([]*expr.Node{out.Node}, names)[0])
		}
	}
	c.line("}")
	p.finish(c, "Arena arena", "tile.arena")
}

// sums deals the patches of a stage's sums to the warps in turn.
func (p *programPrinter) sums(s *stage) {
	warps, dealt := p.Threads/warpThreads, 0
	for _, step := range s.steps {
		sum, c := step.(*compile.Sum), &call{}
		w := sum.Weights
		// A large patch uses each factor many times, but leaves fewer to deal.
		patches := func(down, across int) int {
			return num.CeilDiv(w.Rows, factorRows*down) * num.CeilDiv(w.Columns, 8*across)
		}
		down, across := 1, 1
		for _, size := range [...][2]int{{1, 2}, {1, 4}, {2, 4}, {4, 4}} {
			const sumRegisters = 64
			if count := patches(size[0], size[1]); warps <= count && count < patches(down, across) && size[0]*size[1]*p.quadRegisters() <= sumRegisters {
				down, across = size[0], size[1]
			}
		}
		share := Share{Weights: w, At: p.layout.Partial, Pitch: 2 * num.CeilDiv(w.Columns, 2)}
		p.layout.Shares, p.layout.Partial = append(p.layout.Shares, share), share.At+warpThreads*num.CeilDiv(w.Rows*share.Pitch, warpThreads)
		args := strings.Join([]string{c.parameter(share.At), c.parameter(w.Offset), c.parameter(w.RowStride), c.parameter(dealt % warps)}, ", ")
		var channels []string
		for i := range sum.Left {
			channels = append(channels, fmt.Sprintf("{%s, %s}", c.tensor(p.places[sum.Left[i]]), c.tensor(p.places[sum.Right[i]])))
		}
		c.line("sum<%d, %d, %d, %d>(arena, target, %s, {%s});", w.Rows, w.Columns, down, across, args, strings.Join(channels, ", "))
		p.finish(c, "Arena arena, Target target", "tile.arena, tile.target")
		dealt += patches(down, across)
	}
}
