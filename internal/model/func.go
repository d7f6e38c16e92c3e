package model

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

const (
	// A block is the points that are sorted into pieces together. It holds at most so many points, and numbers.
	blockPoints, blockNumbers = 256, 1 << 16
	// parallelPoints is where more goroutines pay for their start.
	parallelPoints = 4096
)

// Func evaluates formulas over a model. It is safe for concurrent use.
type Func struct {
	// Gaps, if the formulas hold integrals, has for each about the error of their rules.
	Gaps []float64
	// Rough lists the formulas for which that is more than a ten-thousandth of their size.
	Rough []int
	// Work is about the most multiplications that a point takes.
	Work int

	given    []*expr.Node // the formulas as they were compiled, with their sites
	model    *Model
	formulas []*expr.Node
	// recalled holds what looks up each field at a site.
	recalled   map[*expr.Function]*Func
	evaluators []*cpu.Evaluator // one for each piece
	time       int
	// ends holds the last time of each piece but the last.
	ends               []float64
	axes, width, block int
	// box holds the limits of each axis, or nothing if they do not tell that a point is in the domain.
	box [][2]float64
	// idle is no sync.Pool, since the collector would empty that and calls would allocate again.
	idle chan *scratch
}

// scratch holds the points of one block that lie in one piece.
type scratch struct {
	pieces, rows   []int
	points, values []float64
}

// compileLocal is compileAsGiven for formulas with no field at a site.
func (m *Model) compileLocal(formulas []*expr.Node) (*Func, error) {
	isa, err := cpu.ChooseISA()
	if err != nil {
		return nil, err
	}
	f := &Func{model: m, formulas: formulas, time: m.TimeAxis(), axes: len(m.Names.Axes), width: len(formulas)}
	f.box = m.box()
	f.block = max(1, min(blockPoints, blockNumbers/(f.axes+f.width)))
	for i, piece := range m.Pieces {
		if i > 0 && len(expr.States(formulas...)) == 0 {
			f.evaluators = append(f.evaluators, f.evaluators[0])
		} else if err := compile.CheckSize(activationsOf(piece.Ansatz), formulas); err != nil {
			return nil, err
		} else {
			program := compile.Forward(piece.Ansatz, formulas)
			f.evaluators, f.Work = append(f.evaluators, cpu.NewEvaluator(program, piece.Weights, isa)), max(f.Work, m.workOf(program))
		}
		if i < len(m.Pieces)-1 {
			f.ends = append(f.ends, piece.Until)
		}
	}
	f.idle = make(chan *scratch, 4*runtime.GOMAXPROCS(0))
	return f, nil
}

// Eval stores the value of each formula, point after point, and NaN for a point outside the domain.
// It uses all cores for many points, and allocates nothing for few.
func (f *Func) Eval(values, points []float64) {
	if len(points) < parallelPoints*f.axes || runtime.GOMAXPROCS(0) == 1 {
		f.EvalSerial(values, points)
	} else {
		f.evalParallel(values, points)
	}
}

func (f *Func) evalParallel(values, points []float64) {
	count, share := len(points)/f.axes, 4*f.block
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count/share) {
		workers.Go(func() {
			for {
				first := int(next.Add(int64(share))) - share
				if first >= count {
					return
				}
				f.EvalSerial(values[first*f.width:], points[first*f.axes:min(first+share, count)*f.axes])
			}
		})
	}
	workers.Wait()
}

// EvalSerial is Eval on the caller's goroutine.
func (f *Func) EvalSerial(values, points []float64) {
	var s *scratch
	select {
	case s = <-f.idle:
	default:
		s = &scratch{make([]int, f.block), make([]int, f.block), make([]float64, f.block*f.axes), make([]float64, f.block*f.width)}
	}
	for count := len(points) / f.axes; count > 0; count -= f.block {
		n := min(count, f.block)
		f.evalBlock(s, values[:n*f.width], points[:n*f.axes])
		values, points = values[n*f.width:], points[n*f.axes:]
	}
	select {
	case f.idle <- s:
	default:
	}
}

func (f *Func) evalBlock(s *scratch, values, points []float64) {
	if len(f.ends) == 0 && f.allInBox(points) {
		f.evaluators[0].Eval(values, points, f.axes)
		return
	}
	const done = -1
	pieces := s.pieces[:len(points)/f.axes]
	for row := range pieces {
		switch point := points[row*f.axes:][:f.axes]; {
		case !f.model.Contains(point):
			pieces[row] = done
			for i := range f.width {
				values[row*f.width+i] = math.NaN()
			}
		case len(f.ends) == 0:
			pieces[row] = 0
		default:
			pieces[row], _ = slices.BinarySearch(f.ends, point[f.time])
		}
	}
	axes := f.model.Names.Axes
	for first, piece := range pieces {
		if piece == done {
			continue
		}
		count := 0
		for row := first; row < len(pieces); row++ {
			if pieces[row] != piece {
				continue
			}
			for i := range axes {
				lo, hi := axes[i].Limits()
				s.points[count*f.axes+i] = min(max(points[row*f.axes+i], lo), hi)
			}
			s.rows[count], pieces[row] = row, done
			count++
		}
		f.evaluators[piece].Eval(s.values, s.points[:count*f.axes], f.axes)
		for i, row := range s.rows[:count] {
			copy(values[row*f.width:][:f.width], s.values[i*f.width:])
		}
	}
}

func (f *Func) allInBox(points []float64) bool {
	for axis, limits := range f.box {
		for i := axis; i < len(points); i += f.axes {
			if !(limits[0] <= points[i] && points[i] <= limits[1]) {
				return false
			}
		}
	}
	return f.box != nil
}

// workOf counts a pass through a network for each node of an integral, and some work beside the products for every pass.
func (m *Model) workOf(program *compile.Program) int {
	const besideProducts = 4000
	nodes := int(program.Nodes(blockPoints)) / blockPoints
	return program.Work + besideProducts + nodes*(len(m.Pieces[0].Weights)+besideProducts)
}

// activationsOf counts those of the deepest network. Where there are several, a derivative passes through one of them.
func activationsOf(a *network.Ansatz) (most int) {
	for _, n := range a.Networks {
		most = max(most, len(slices.DeleteFunc(slices.Clone(n.Layers), func(l network.Layer) bool { return l.Formula == nil })))
	}
	return most
}
