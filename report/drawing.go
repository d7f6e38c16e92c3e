package report

import (
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
)

// drawing is what the page's script draws. It holds values on a grid, since the page has no network to evaluate.
type drawing struct {
	// Plane holds the axis of a line, or the two of a map, and Aspect the height of a true map over its width.
	Plane  []scale `json:"plane"`
	Aspect float64 `json:"aspect"`
	// Profile, if any, moves a line through the maps.
	Profile *slider  `json:"profile"`
	Sliders []slider `json:"sliders"`
	// Errors is empty, or has a layer for each of Fields.
	Fields    []layer `json:"fields"`
	Errors    []layer `json:"errors"`
	Outputs   []layer `json:"outputs"`
	Residuals []layer `json:"residuals"`
	// Curves holds the outputs that do not depend on space.
	Curves  []chart `json:"curves"`
	Data    []chart `json:"data"`
	History []chart `json:"history"`
}

type scale struct {
	Name string  `json:"name"`
	Lo   float64 `json:"lo"`
	Hi   float64 `json:"hi"`
	Log  bool    `json:"log"`
}

func scaleOf(a gridless.Axis) scale { return scale{a.Name, a.Lo, a.Hi, a.Log} }

type slider struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
	Start  int      `json:"start"`
	IsTime bool     `json:"isTime"`
}

// sliderOf starts at the end of time, at the first of listed values, and else in the middle.
func sliderOf(a gridless.Axis, values []float64) slider {
	s := slider{Name: a.Name, Labels: labelsOf(a, values), IsTime: a.Role == gridless.Time}
	if s.IsTime {
		s.Start = len(values) - 1
	} else if a.Values == nil {
		s.Start = len(values) / 2
	}
	return s
}

func (d *drawing) names() (names []string) {
	for _, field := range d.Fields {
		names = append(names, field.Name)
	}
	return names
}

// newDrawing also names the axes that have neither a direction nor a slider.
func newDrawing(r *gridless.Result) (d *drawing, held string, err error) {
	v, err := newView(r.Model, nil, 0)
	if err != nil {
		return nil, "", err
	}
	v.arrange(v.ordered(func(int) bool { return true }))
	d = &drawing{Plane: []scale{scaleOf(v.axes[v.across])}, History: historyCharts(r)}
	if d.Data, err = dataCharts(r); err != nil {
		return nil, "", err
	}
	points := affordable(v.columns, len(v.labels))
	stops := v.stops(points)
	for i, axis := range stops.axes {
		d.Sliders = append(d.Sliders, sliderOf(v.axes[axis], stops.values[i]))
	}
	fine := v.through(stops, points)
	if v.up != none {
		d.Plane, d.Aspect = append(d.Plane, scaleOf(v.axes[v.up])), v.aspect()
		if !v.isSpace(v.up) {
			d.Profile = new(sliderOf(v.axes[v.up], fine.values[1]))
		}
	}
	if d.Fields, err = v.layers(fine, v.columns, fieldLayer); err != nil {
		return nil, "", err
	}
	for k := range d.Fields {
		if len(v.axes) == 1 {
			d.Fields[k].Reference = referenceSeries(r.Problem.ReferenceAlong(v.labels[k], 0, v.point))
		}
	}
	if err := d.addOutputs(r, v, stops, min(points, fine.size())); err != nil {
		return nil, "", err
	}
	_, held, _ = strings.Cut(v.title("", fine.axes...), " at ")
	return d, held, d.addQuality(r, v, stops, min(points, fine.size()))
}

// addQuality adds the errors and residuals, whose maps are coarser than those of the fields.
func (d *drawing) addQuality(r *gridless.Result, v *view, stops lattice, points int) error {
	const coarser = 3
	// More, as in a full Hessian of 50 axes, would take longer to compile than the run took to train.
	const mostDerivatives = 1200
	if v.up != none {
		points /= coarser
	}
	errors, err := r.Errors()
	if errors != nil {
		d.Errors, err = v.layers(v.through(stops, points), errors, errorLayer)
	}
	if err != nil || r.Problem.Derivatives() > mostDerivatives {
		return err
	}
	residuals, err := r.Residuals()
	if err == nil {
		d.Residuals, err = v.affordableLayers(stops, points, residuals, errorLayer)
	}
	return err
}

// affordableLayers gives none for columns that are too dear for even the coarsest grid, as integrals can be.
func (v *view) affordableLayers(stops lattice, points int, c *gridless.Columns, encode func([]float64) layer) ([]layer, error) {
	const mostOverrun = 8
	shown := min(len(c.Labels()), mostUnknowns)
	if shown == 0 {
		return nil, nil
	}
	afforded := affordable(c, shown)
	l := v.through(stops, min(points, afforded))
	if l.size() > mostOverrun*afforded {
		return nil, nil
	}
	return v.layers(l, c, encode)
}

// affordable returns at how many points some columns take a few hundredths of a second, and add less than a megabyte or so to the page.
func affordable(c *gridless.Columns, shown int) int {
	const mostWork, mostValues = 8e8, 400_000
	return min(mostWork/c.Work(), mostValues/shown)
}

// stops returns the positions of the sliders: for time, the parameters and a third axis of space, as far as the points allow.
func (v *view) stops(points int) lattice {
	const mostSliders, mostValues, fewest, leastPlane = 3, 32, 3, 2000
	rest := v.ordered(func(axis int) bool { return axis != v.across && axis != v.up })
	space := slices.IndexFunc(append(rest, none), func(axis int) bool { return axis == none || !v.isSpace(axis) })
	l := lattice{through: v.point, axes: append(slices.Clone(rest[space:]), rest[:min(space, 1)]...)}
	l.axes = l.axes[:min(len(l.axes), mostSliders)]
	for count := 21; count >= fewest; count -= 2 {
		l.values = nil
		for _, axis := range l.axes {
			if v.axes[axis].Role == gridless.Time {
				l.values = append(l.values, grid(v.axes[axis], count))
			} else {
				l.values = append(l.values, v.steps(axis, max(fewest, count/2|1), mostValues))
			}
		}
		if l.size()*leastPlane <= points {
			break
		}
	}
	return l
}

// through returns about so many points: a line or a map at each stop.
func (v *view) through(stops lattice, points int) lattice {
	const fewest, mostOnLine, mostOnMap = 200, 1201, 45_000
	points = max(points/stops.size(), fewest)
	l := lattice{v.point, []int{v.across}, [][]float64{v.steps(v.across, min(points, mostOnLine), mostOnLine)}}
	if v.up != none {
		columns, rows := v.mapCounts(min(points, mostOnMap))
		l.axes, l.values = []int{v.across, v.up}, [][]float64{grid(v.axes[v.across], columns), grid(v.axes[v.up], rows)}
	}
	l.axes, l.values = append(l.axes, stops.axes...), append(l.values, stops.values...)
	return l
}

// layers encodes the first columns on a lattice.
func (v *view) layers(l lattice, e evaluator, encode func([]float64) layer) (layers []layer, err error) {
	labels := e.Labels()
	columns, err := l.evaluate(e, min(len(labels), mostUnknowns))
	for k, values := range columns {
		one := encode(values)
		if one.Name, one.Columns, one.Rows = labels[k], len(l.values[0]), 1; v.up != none {
			one.Rows = len(l.values[1])
		}
		layers = append(layers, one)
	}
	return layers, err
}
