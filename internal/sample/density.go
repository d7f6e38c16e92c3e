package sample

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Density draws points of a region in proportion to a formula of the axes. It is not safe for concurrent use.
type Density struct {
	region     *Region
	formula    *expr.Tape
	candidates int
	// cells follow the formula, so that candidates fall on its peaks however narrow they are.
	cells         Cells
	cloud         Cloud
	values, point []float64
}

// NewDensity prepares draws that each choose from about so many candidates.
func NewDensity(region *Region, formula *expr.Node, candidates int) *Density {
	const rounds, scouts, evenShare = 4, 4096, 0.05
	d := &Density{region: region, formula: expr.NewTape(formula), candidates: candidates, point: make([]float64, len(region.Lo))}
	var refiner Refiner
	for round := range rounds {
		if mean := d.look(Key(round), min(max(candidates, scouts/4), scouts)); mean > 0 {
			for i, value := range d.values {
				d.values[i] = value/mean + evenShare
			}
			refiner.Refine(&d.cells, &d.cloud, d.values, nil)
		}
	}
	return d
}

// look evaluates the density on new candidates, and returns its mean. What cannot be a density counts as 0.
func (d *Density) look(key Key, count int) (mean float64) {
	d.cells.Draw(&d.cloud, d.region.Dimension(), count, key)
	d.values = d.values[:0]
	for i, volume := range d.cloud.Volumes {
		value := 0.0
		if d.region.Map(d.point, d.cloud.Unit(i)) {
			value = d.region.Stretch * d.formula.At(d.point, nil)[0]
		}
		if !(value > 0 && value <= math.MaxFloat64) {
			value = 0
		}
		d.values, mean = append(d.values, value), mean+volume*value
	}
	return mean
}

// Draw calls keep with about count points, which it must copy, and with weights whose
// sums are means under the density. It reports false if it finds the density 0 everywhere.
func (d *Density) Draw(key Key, count int, keep func(point []float64, weight float64)) bool {
	mean, kept := d.look(key, d.candidates), false
	for round := 0; mean > 0 && !kept; round++ {
		d.cloud.Thin(d.values, count, key.Child(round), func(i int, volume float64) {
			kept = d.region.Map(d.point, d.cloud.Unit(i))
			keep(d.point, volume*d.values[i]/mean)
		})
	}
	return kept
}
