package optimize

import "github.com/gridless-pde/gridless/internal/engine"

// Decayed is a system with one more row for each weight: that weight times its root. Its normal
// matrices leave those rows out, since they only add to the diagonal, as the primal and sketched forms do.
type Decayed struct {
	engine.System
	Roots []float64
}

// Len counts the added rows too, which come last.
func (d *Decayed) Len() int { return d.System.Len() + len(d.Roots) }

// Residuals implements engine.System.
func (d *Decayed) Residuals(weights, rows []float64) float64 {
	loss, own := d.System.Residuals(weights, rows), d.System.Len()
	for i, root := range d.Roots {
		if loss += root * weights[i] * root * weights[i]; rows != nil {
			rows[own+i] = root * weights[i]
		}
	}
	return loss
}

// Gradient implements engine.System.
func (d *Decayed) Gradient(weights, gradient []float64) float64 {
	loss := d.System.Gradient(weights, gradient)
	for i, root := range d.Roots {
		gradient[i] += root * root * weights[i]
		loss += root * weights[i] * root * weights[i]
	}
	return loss
}

// Pullback implements engine.System.
func (d *Decayed) Pullback(weights, seeds, result []float64) {
	own := d.System.Len()
	d.System.Pullback(weights, seeds[:own], result)
	for i, root := range d.Roots {
		result[i] += root * seeds[own+i]
	}
}

// Pushforward implements engine.System.
func (d *Decayed) Pushforward(weights, direction, rows []float64) {
	own := d.System.Len()
	d.System.Pushforward(weights, direction, rows[:own])
	for i, root := range d.Roots {
		rows[own+i] = root * direction[i]
	}
}

// addDecay adds to a diagonal what a Decayed system leaves out of its normal matrix, under a sketch unless that is nil.
func addDecay(diagonal []float64, system engine.System, by *engine.Sketch) {
	d, ok := system.(*Decayed)
	if !ok {
		return
	}
	for i, root := range d.Roots {
		if by == nil {
			diagonal[i] += root * root
		} else {
			diagonal[by.Buckets[i]] += root * by.Factors[i] * root * by.Factors[i]
		}
	}
}
