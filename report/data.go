package report

import (
	"slices"

	"github.com/gridless-pde/gridless"
)

// dataCharts sets each measured quantity beside the fit, and shows what the fit leaves.
func dataCharts(r *gridless.Result) (charts []chart, err error) {
	const mostRows, mostQuantities = 1000, 12
	measurements, err := r.Measurements(mostRows)
	if err != nil {
		return nil, err
	}
	axes := r.Model.Axes()
	for _, m := range measurements[:min(len(measurements), mostQuantities)] {
		if len(m.Values) == 0 {
			continue
		}
		fitted := make([]float64, len(m.Values))
		if err := m.Model.Eval(fitted, m.Points); err != nil {
			return nil, err
		}
		axis, alone := busiestAxis(m.Points, len(axes))
		fit := series{Name: "fit", Mark: "dots"}
		measured := []series{{Name: "measured", Mark: "rings"}, {Name: "held out", Mark: "dots"}}
		misfits := slices.Clone(measured)
		for row, value := range m.Values {
			x, kind := m.Points[row*len(axes)+axis], 0
			if row >= m.Fitted {
				kind = 1
			}
			fit.add(x, fitted[row])
			measured[kind].add(x, value)
			misfits[kind].add(x, value-fitted[row])
		}
		if alone {
			xs := grid(axes[axis], min(linePoints, max(2, affordable(m.Model, 1))))
			line, err := lattice{m.Points[:len(axes)], []int{axis}, [][]float64{xs}}.evaluate(m.Model, 1)
			if err != nil {
				return nil, err
			}
			fit = series{Name: "fit", X: xs, Y: line[0]}
		}
		if m.Fitted == len(m.Values) {
			measured, misfits = measured[:1], misfits[:1]
		}
		across := scaleOf(axes[axis])
		charts = append(charts,
			chart{m.Quantity + " in " + m.File, across, false, append([]series{fit}, measured...)},
			chart{"Measured " + m.Quantity + " less the fit", across, false, misfits})
	}
	return charts, nil
}

// busiestAxis returns the one along which some points take the most values, and whether no other varies.
func busiestAxis(points []float64, axes int) (busiest int, alone bool) {
	most, varying := 0, 0
	for axis := range axes {
		values := map[float64]bool{}
		for i := axis; i < len(points); i += axes {
			values[points[i]] = true
		}
		if len(values) > most {
			busiest, most = axis, len(values)
		}
		varying += min(len(values)-1, 1)
	}
	return busiest, varying <= 1
}
