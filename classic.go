package gridless

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/classic"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Scheme is a classical method and its settings, which are the flags of the command classic: Method, Cells,
// Degree, Flux, Limiter, CFL and Steps. Cells must be set; the other zero values choose the defaults.
type Scheme = classic.Scheme

// The limits of a Scheme.
const (
	MinCells  = classic.LeastCells
	MaxCells  = classic.MostCells
	MaxDegree = classic.MostDegree
)

// ClassicOptions says how to solve by a classical method, and what to keep of the solution.
type ClassicOptions struct {
	Scheme
	// Expressions are those of Model.Columns, with at most two derivatives in space or one in time.
	Expressions []string
	// Points must fix each parameter with At. Without time they lie at the last one, and without space at the cells' centres.
	Points Selection
	// Threads is 0 to allow all cores. It does not change the result.
	Threads int
}

// ClassicResult is a solution by a classical method.
type ClassicResult struct {
	// Scheme has its defaults filled in.
	Scheme Scheme
	Steps  int
	// Unknowns counts the numbers computed for all fields in all stages of all steps.
	Unknowns int
	// Seconds leaves out the work of keeping the solution at the times of Points. Of them,
	// SetupSeconds went into deriving and compiling the formulas.
	Seconds, SetupSeconds float64

	Points *Points
	// Columns has values anywhere in space at the times of Points, and is NaN at other times.
	Columns *Columns
}

// mostTimes is how many times a solution is kept at. More are interpolated between as many even ones.
const mostTimes = 2001

// Classic solves a system of balance laws in one space dimension by finite volumes or discontinuous
// Galerkin elements. A problem of another form is a mistake, and so is a run that the scheme cannot finish.
func Classic(ctx context.Context, p *Problem, o ClassicOptions) (*ClassicResult, error) {
	points, err := p.classicPoints(o.Points)
	if err != nil {
		return nil, err
	}
	system, err := p.balanceLaws(points)
	if err != nil {
		return nil, err
	}
	r, err := system.solve(ctx, o, points.levels(p.axisOf(Time)))
	if err != nil {
		return nil, err
	}
	r.Points = points
	if space := p.axisOf(Space); points.along[space].centred {
		points.along[space].count = r.Scheme.Cells * (r.Scheme.Degree + 1)
		points.count *= points.along[space].count
		if points.count > MaxGridPoints {
			return nil, mistake("the cells at all those times are more than 1e9 points; use --grid with fewer")
		}
	}
	return r, nil
}

// classicPoints leaves a parameter that is not given as NaN, and the cells' centres to be counted.
func (p *Problem) classicPoints(s Selection) (*Points, error) {
	defaults := map[string]coordinates{}
	for _, a := range p.inner.Axes {
		switch {
		case a.Role == Time:
			defaults[a.Name] = coordinates{fixed: a.Hi}
		case a.Role == Parameter:
			defaults[a.Name] = coordinates{fixed: math.NaN()}
		case s.Table == nil:
			defaults[a.Name] = coordinates{count: 1, centred: true}
		}
	}
	return s.points(p.inner.Names, defaults)
}

func (p *Problem) axisOf(role problem.Role) int {
	return slices.IndexFunc(p.inner.Axes, func(a Axis) bool { return a.Role == role })
}

// levels returns the values of an axis. Of a long grid it returns one more than mostTimes.
func (p *Points) levels(axis int) []float64 {
	c := &p.along[axis]
	values := slices.Clone(c.column)
	for i := range min(c.count, mostTimes+1) {
		values = append(values, c.onGrid(p.axes[axis], i))
	}
	if c.column == nil && c.count == 0 {
		values = append(values, c.fixed)
	}
	return values
}

// balanceLaws is a problem at one value of each parameter.
type balanceLaws struct {
	*classic.Laws
	// domain has no networks, and each parameter's range is its value.
	domain *model.Model
}

// fixParameters returns the domain and a point of it, at the values that the points give to the parameters.
func (p *Problem) fixParameters(points *Points) (domain *model.Model, point []float64, err error) {
	domain = &model.Model{Names: p.inner.Names}
	domain.Names.Axes = slices.Clone(p.inner.Axes)
	for i, a := range p.inner.Axes {
		c := points.along[i]
		point = append(point, c.fixed)
		if a.Role != Parameter {
			continue
		}
		if c.column != nil || c.count > 0 || !(a.Lo <= c.fixed && c.fixed <= a.Hi) {
			return nil, nil, mistake("a classical method needs one value of the parameter %s, from %g to %g; add --at %[1]s=VALUE, or --set constants.%[1]s=VALUE", a.Name, a.Lo, a.Hi)
		}
		domain.Names.Axes[i].Lo, domain.Names.Axes[i].Hi = c.fixed, c.fixed
	}
	return domain, point, nil
}

func (p *Problem) balanceLaws(points *Points) (*balanceLaws, error) {
	domain, point, err := p.fixParameters(points)
	if err != nil {
		return nil, err
	}
	laws, err := classic.Read(p.inner, point)
	return &balanceLaws{laws, domain}, err
}

// solve keeps the solution at the times, which may come in any order and lie outside the domain.
func (b *balanceLaws) solve(ctx context.Context, o ClassicOptions, times []float64) (*ClassicResult, error) {
	formulas, labels, err := readColumns(b.domain.Names, o.Expressions)
	if err != nil {
		return nil, err
	}
	if formulas, err = b.Prepare(formulas, o.Scheme); err != nil {
		return nil, inputError{err}
	}
	time := b.domain.Names.Axes[b.domain.TimeAxis()]
	times = slices.DeleteFunc(slices.Clone(times), math.IsNaN)
	for i, t := range times {
		times[i] = min(max(t, time.Lo), time.Hi)
	}
	slices.Sort(times)
	times = slices.Compact(times)
	interpolate := len(times) > mostTimes
	if interpolate {
		times = times[:mostTimes]
		for i := range times {
			times[i] = model.Coordinate(time, float64(i), mostTimes-1)
		}
	}
	s, err := b.Solve(ctx, o.Scheme, times, o.Threads)
	if _, positioned := errors.AsType[Mistakes](err); positioned || err != nil && err == ctx.Err() {
		return nil, err
	}
	if err != nil {
		return nil, inputError{err}
	}
	s.Interpolate = interpolate
	columns := &Columns{model: b.domain, cells: &cellColumns{s, formulas}, axes: len(b.domain.Names.Axes), labels: labels}
	return &ClassicResult{Scheme: s.Scheme, Steps: s.Taken, Unknowns: s.Unknowns(), Seconds: s.Seconds, SetupSeconds: s.SetupSeconds, Columns: columns}, nil
}

// cellColumns is formulas over a classical solution.
type cellColumns struct {
	solution *classic.Solution
	formulas []*expr.Node
}

func (c *cellColumns) eval(domain *model.Model, values, points []float64) {
	c.solution.Eval(c.formulas, values, points)
	axes, width := len(domain.Names.Axes), len(c.formulas)
	for i := range values {
		if !domain.Contains(points[i/width*axes:][:axes]) {
			values[i] = math.NaN()
		}
	}
}
