package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

const pointKey sample.Key = 2

// collocation is the pencil on a basis, at points.
type collocation struct {
	*pencil
	basis *basis
	lines []line
}

// line is an equation at a point: the values of its coefficients, and its weight among all.
type line struct {
	point  []float64
	leaves []*expr.Node
	a, b   []float64
	weight float64
}

func (pc *pencil) highestOrder() (highest int) {
	for _, term := range pc.terms {
		for _, r := range term.rows {
			for _, leaf := range r.leaves {
				highest = max(highest, leaf.Order.Len())
			}
		}
	}
	return highest
}

func (pc *pencil) collocate(degree int) *collocation {
	// Heavier conditions would keep out a mode that is singular, which polynomials can meet them only roughly with.
	const oversampling, conditionWeight = 2.5, 3
	// A curve can hold twice the polynomials of a line, and one that slipped between its points would pass for a mode.
	const closedCurve = 4
	c := &collocation{pencil: pc, basis: newBasis(pc.axes, degree, pc.highestOrder(), pc.singular)}
	for t, term := range pc.terms {
		region := sample.NewRegion(pc.axes, term.place, pc.slots)
		count, weight := oversampling*float64(c.basis.size()), 1.0
		if dimension := float64(region.Dimension()); t > 0 {
			onSide := oversampling * math.Pow(float64(degree+1), dimension) / max(1, dimension)
			if term.place.Patch != nil && len(term.place.Bounds) == 0 {
				onSide *= closedCurve
			}
			count, weight = min(count, onSide), conditionWeight
		}
		points := clustered(region, int(count))
		for _, r := range term.rows {
			if len(points) == 0 {
				break
			}
			columns := pc.evaluate(pc.withCarriedNormal(slices.Concat(r.a, r.b)), points)
			for i, point := range points {
				values := make([]float64, len(columns))
				for k, column := range columns {
					values[k] = column[i]
				}
				if num.Finite(floats.Norm(values, 1)) {
					c.lines = append(c.lines, line{point, r.leaves, values[:len(r.a)], values[len(r.a):], weight / math.Sqrt(float64(len(points)))})
				}
			}
		}
	}
	return c
}

// withCarriedNormal returns formulas that take the normal from where the clustered points have it.
func (pc *pencil) withCarriedNormal(formulas []*expr.Node) []*expr.Node {
	return pc.g.Rewrite(formulas, func(leaf *expr.Node) *expr.Node {
		if leaf.Kind != expr.Input {
			return nil
		}
		return pc.g.Axis(len(pc.axes) + slices.Index(problem.BodyOf(pc.axes).Frame().Space, leaf.Index))
	})
}

// clustered returns about count points of a region that crowd toward the ends of each coordinate, as polynomials need.
// Those on a patch go on with its normal.
func clustered(region *sample.Region, count int) (points [][]float64) {
	const mostRounds = 64
	dimension := region.Dimension()
	if dimension == 0 {
		count = 1
	}
	units := make([]float64, count*dimension)
	for round := 0; round < mostRounds && len(points) < count; round++ {
		pointKey.Child(round).Sobol(units, dimension)
		for i, unit := range units {
			units[i] = (1 - math.Cos(math.Pi*unit)) / 2
		}
		for i := 0; i < count && len(points) < count; i++ {
			if point := make([]float64, len(region.Lo)); region.Map(point, units[i*dimension:]) {
				points = append(points, append(point, region.Normal...))
			}
		}
	}
	return points
}

func (c *collocation) columns() int { return c.fields * c.basis.size() }

// matrices returns A - shift*B and B. Each row is scaled to about 1 for a slow wave, so that a singular coefficient cannot rule the rest.
// Further rows keep the columns independent, which on a shape they hardly are.
func (c *collocation) matrices(shift float64) (shifted, b *mat.Dense) {
	const ridge = 1e-11
	n := c.columns()
	shifted, b = mat.NewDense(len(c.lines)+n, n, nil), mat.NewDense(len(c.lines)+n, n, nil)
	for i, l := range c.lines {
		size := math.SmallestNonzeroFloat32 * math.SmallestNonzeroFloat32
		for k, leaf := range l.leaves {
			size += (math.Abs(l.a[k]) + math.Abs(shift*l.b[k])) * c.gain(leaf.Order)
		}
		c.basis.moveTo(l.point)
		for k, leaf := range l.leaves {
			c.basis.addTo(shifted.RawRowView(i), l.weight*(l.a[k]-shift*c.sign*l.b[k])/size, leaf)
			c.basis.addTo(b.RawRowView(i), l.weight*c.sign*l.b[k]/size, leaf)
		}
	}
	for j := range n {
		shifted.Set(len(c.lines)+j, j, ridge*max(1, mat.Norm(shifted.ColView(j), 2)))
	}
	return shifted, b
}

// orientation returns -1 if the eigenvalues fall without bound, as those of u_xx = lam*u do, and else 1.
func (c *collocation) orientation() float64 {
	// leading is the symbol of the highest derivatives, for a wave along all axes.
	leading := func(l line, coefficients []float64) (symbol float64) {
		highest := 0
		for k, leaf := range l.leaves {
			if coefficients[k] != 0 && leaf.Order.Len() > highest {
				highest, symbol = leaf.Order.Len(), 0
			}
			if leaf.Order.Len() == highest && highest%2 == 0 {
				symbol += coefficients[k] * c.gain(leaf.Order) * float64(1-highest%4)
			}
		}
		return symbol
	}
	votes := 0.0
	for _, l := range c.lines {
		if product := leading(l, l.a) * leading(l, l.b); product != 0 {
			votes += math.Copysign(1, product)
		}
	}
	return math.Copysign(1, votes)
}

// firstShift returns a value that usually lies below all eigenvalues: the least of the potential, less the energy of a slow wave.
func (c *collocation) firstShift() float64 {
	least, kinetic, mass := math.Inf(1), 0.0, 0.0
	for _, l := range c.lines {
		if floats.Norm(l.b, 1) == 0 {
			continue
		}
		for k, leaf := range l.leaves {
			if mass += math.Abs(l.b[k]) * c.gain(leaf.Order); leaf.Order != "" {
				kinetic += math.Abs(l.a[k]) * c.gain(leaf.Order)
			} else if l.b[k] != 0 {
				least = min(least, c.sign*l.a[k]/l.b[k])
			}
		}
	}
	if math.IsInf(least, 0) {
		least = 0
	}
	return least - kinetic/mass
}

// resolves reports whether the basis follows the shortest local wave that a finer collocation finds for an eigenvalue,
// and has several points where that wave is. One that does not takes a narrow well for a wall, and misses the modes within it.
func (c *collocation) resolves(value float64, finer *collocation) bool {
	const longWave, fewestPoints = 4, 5
	needed, points := slices.Max(finer.localDegrees(value)), 0
	for _, degree := range c.localDegrees(value) {
		if degree > needed/2 {
			points++
		}
	}
	return needed <= longWave || needed <= float64(c.basis.degree) && points >= fewestPoints
}

// localDegrees returns, for each line, the degree that resolves the wave that a mode with the given eigenvalue has there.
func (c *collocation) localDegrees(value float64) []float64 {
	const margin = 1.3
	degrees := make([]float64, max(1, len(c.lines)))
	for i, l := range c.lines {
		for top, leaf := range l.leaves {
			order, plain := leaf.Order.Len(), slices.Index(l.leaves, c.g.Field(leaf.Index, ""))
			if order == 0 || order%2 == 1 || plain < 0 || l.b[plain] == 0 || slices.ContainsFunc(l.leaves, func(other *expr.Node) bool { return other.Order.Len() > order }) {
				continue
			}
			along := leaf.Order.Axes()[0]
			axis, symbol := c.axes[along], (value*c.sign*l.b[plain]-l.a[plain])/(l.a[top]*float64(1-order%4))
			if leaf.Order.Count(along) < order || !(symbol > 0 && num.Finite(symbol)) {
				continue
			}
			// Chebyshev polynomials swing faster toward the ends.
			reach := math.Sqrt(max(0, (l.point[along]-axis.Lo)*(axis.Hi-l.point[along])))
			if axis.Periodic {
				reach = (axis.Hi - axis.Lo) / math.Pi
			}
			degrees[i] = max(degrees[i], margin*reach*math.Pow(symbol, 1/float64(order)))
		}
	}
	return degrees
}
