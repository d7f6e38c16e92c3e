package optimize

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// Broyden is the state of the self-scaled Broyden method (Urbán, Stefanou and
// Pons, J. Comput. Phys. 2025). Its inverse Hessian is Scale times the sum of a
// packed matrix and the last update. That update waits for the next product, so
// that a step passes over the matrix only once.
type Broyden struct {
	Search   Search
	Elements []float64
	Scale    float64
	// Left and Right are the update, as engine.Packed takes it.
	Left, Right []float64
	// Count is the number of updates since the matrix was the identity.
	Count int

	packed engine.Packed
	// product is H times the gradient, and image H times its change.
	product, image []float64
}

// On returns the method at work on a system that has the given number of weights.
func (b *Broyden) On(e engine.Engine, system engine.System, weights int) QuasiNewton {
	if b.packed == nil {
		b.packed, b.product, b.image = e.NewPacked(weights), make([]float64, weights), make([]float64, weights)
	}
	if b.Elements == nil {
		b.reset()
	}
	return QuasiNewton{system, &b.Search, b}
}

// BroydenBytes returns about the memory that the method needs: half a square matrix, and some vectors.
func BroydenBytes(weights int) int64 {
	const vectors = 64
	return 8 * int64(weights) * int64(weights/2+vectors)
}

func (b *Broyden) reset() bool {
	learned := b.Count > 0
	b.Elements, b.Scale, b.Count = b.packed.Identity(b.Elements), 1, 0
	b.Left, b.Right = b.Left[:0], b.Right[:0]
	return learned
}

func (b *Broyden) aim(s *Search) {
	b.multiply(s.Gradient)
	floats.ScaleTo(s.Direction, -1, b.product)
}

func (b *Broyden) multiply(gradient []float64) {
	b.packed.UpdateAndMultiply(b.Elements, b.Left, b.Right, gradient, b.product)
	b.Left, b.Right = b.Left[:0], b.Right[:0]
	floats.Scale(b.Scale, b.product)
	// The scale tends to grow at every step while the elements shrink, and would overflow in some thousands.
	const largest = 1e30
	if b.Scale > largest || b.Scale < 1/largest {
		floats.Scale(b.Scale, b.Elements)
		b.Scale = 1
	}
}

// learn sets H to (H - Hy yᵀH / yᵀHy + φ yᵀHy v vᵀ) / τ + s sᵀ / yᵀs, where v is
// s / yᵀs - Hy / yᵀHy, for the step s and the change y.
func (b *Broyden) learn(search *Search, length float64, s, y []float64) {
	b.multiply(search.Gradient)
	hy := floats.AddTo(b.image, b.product, search.Direction)
	ys, yhy := floats.Dot(y, s), floats.Dot(y, hy)
	if !(ys > 0 && yhy > 0) { // rounding has made H indefinite
		b.reset()
		b.aim(search)
		return
	}
	// H⁻¹s is -length times the old gradient.
	tau, phi := selfScaling(length*(ys-floats.Dot(s, search.Gradient))/ys, yhy/ys, len(s))

	n := len(s)
	b.Left, b.Right = append(append(b.Left, s...), hy...), num.Resized(b.Right, 2*n)
	combine := func(dst []float64, ofStep, ofImage float64) {
		floats.AddScaled(floats.ScaleTo(dst, ofStep/b.Scale, s), ofImage/b.Scale, hy)
	}
	combine(b.Right[:n], (tau+phi*yhy/ys)/ys, -phi/ys)
	combine(b.Right[n:], -phi/ys, (phi-1)/yhy)

	floats.ScaleTo(search.Direction, -1/tau, b.product)
	b.Scale /= tau
	b.Count++
	floats.AddScaled(search.Direction, -b.Scale*floats.Dot(b.Right[:n], search.Gradient), s)
	floats.AddScaled(search.Direction, -b.Scale*floats.Dot(b.Right[n:], search.Gradient), hy)
}

// selfScaling returns the paper's τ and φ, from b = sᵀH⁻¹s / yᵀs and h = yᵀHy / yᵀs.
func selfScaling(b, h float64, weights int) (tau, phi float64) {
	a := max(b*h-1, 1e-14)
	rho := min(1, h*(1-math.Sqrt(a/(1+a))))
	theta := max((rho-1)/a, min(1/rho, (1-b)/b))
	sigma := 1 + a*theta
	q := math.Pow(math.Abs(sigma), -1/float64(max(1, weights-1)))
	if theta <= 0 {
		tau = min(min(1, 1/b)*q, sigma)
	} else {
		tau = min(1, 1/b) * min(q, 1/theta)
	}
	return tau, (1 - theta) / sigma
}
