package geometry

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/slow"
)

type known struct {
	shape                        *Shape
	measure, boundary, tolerance float64
}

func knownShapes() map[string]known {
	const pi = math.Pi
	x, y, z, r := g.Axis(0), g.Axis(1), g.Axis(2), g.Axis(3)
	squared := g.Add(g.Square(x), g.Square(y))
	where := func(test *expr.Node, within *Shape) *Shape { return must(Where(test, within)) }
	wide, eccentricity := boxOf(-2, -2, 2, 2), math.Sqrt(3)/2
	return map[string]known{
		"intervals":       {plus(boxOf(0, 0.4), boxOf(0.4, 1)), 1, 2, 1e-12},
		"plate with hole": {minus(boxOf(-2, -1.5, 2, 1.5), ballOf(0.5, 0, 0)), 12 - pi/4, 14 + pi, 1e-12},
		"touching boxes":  {plus(boxOf(0, 0, 1, 1), boxOf(1, 0, 3, 1)), 3, 8, 1e-12},
		"overlapping":     {plus(boxOf(0, 0, 2, 1), boxOf(1, 0, 3, 1)), 3, 8, 1e-8},
		"flush notch":     {minus(boxOf(0, 0, 4, 2), boxOf(0, 1, 2, 2)), 6, 12, 1e-8},
		"lens":            {must(Intersection(ballOf(1, 0, 0), ballOf(1, 1, 0))), 2*pi/3 - math.Sqrt(3)/2, 4 * pi / 3, 1e-7},
		"thin ring":       {minus(ballOf(1, 0, 0), ballOf(0.999, 0, 0)), pi * (1 - 0.999*0.999), 2 * pi * 1.999, 1e-9},
		"thin strip":      {polygonOf(0, 0, 1e-3, 0, 1.001, 1, 1, 1), 1e-3, 2e-3 + 2*math.Sqrt2, 1e-4},
		"far away":        {minus(boxOf(1e6, 1e6, 1e6+4, 1e6+3), ballOf(1, 1e6+2, 1e6)), 12 - pi/2, 12 + pi, 1e-6},
		"ellipse":         {must(Ellipse(numbers(0, 0), numbers(2, 1))), 2 * pi, 9.688448220547675, 1e-12},
		"clockwise L":     {polygonOf(0, 0, 0, 2, 1, 2, 1, 1, 2, 1, 2, 0, 0, 0), 3, 8, 1e-12},
		"cardioid":        {polarOf(g.Add(g.Const(1), g.Call("cos", g.Input(0)))), 1.5 * pi, 8, 1e-4},
		"varying curve":   {polarOf(r), pi * 0.09, 0.6 * pi, 1e-9},
		"varying hole":    {minus(boxOf(0, 0, 1, 1), must(Ball(numbers(0, 0), r))), 1 - pi*0.09/4, 3.4 + 0.15*pi, 1e-8},
		"where":           {where(g.Less(squared, g.Const(1)), wide), pi, 2 * pi, 1e-7},
		"where and":       {where(g.If(g.Less(squared, r), g.Less(x, y), g.Const(0)), boxOf(-1, -1, 1, 1)), pi * 0.15, (pi + 2) * math.Sqrt(0.3), 1e-6},
		"diamond":         {where(g.Less(g.Add(g.Call("abs", x), g.Call("abs", y)), g.Const(1)), wide), 2, 4 * math.Sqrt2, 2e-2},
		"hollow cube":     {minus(boxOf(-1, -1, -1, 1, 1, 1), ballOf(0.5, 0, 0, 0)), 8 - pi/6, 24 + pi, 1e-9},
		"spheroid":        {must(Ellipse(numbers(0, 0, 0), numbers(1, 1, 2))), 8 * pi / 3, 2 * pi * (1 + 2*math.Asin(eccentricity)/eccentricity), 1e-6},
		"slanted rod":     {must(Cylinder(numbers(0, 0, 0), numbers(1, 2, 2), g.Const(0.05))), 0.0075 * pi, 0.305 * pi, 1e-9},
		"drilled cube":    {minus(boxOf(-1, -1, -1, 1, 1, 1), must(Cylinder(numbers(0, 0, -1), numbers(0, 0, 2), g.Const(0.5)))), 8 - pi/2, 24 + 1.5*pi, 2e-3},
		"where in space":  {where(g.Less(g.Add(squared, g.Square(z)), g.Const(1)), boxOf(-1, -1, -1, 1, 1, 1)), 4 * pi / 3, 4 * pi, 3e-3},
	}
}

func TestKnownShapes(t *testing.T) {
	for name, c := range knownShapes() {
		t.Run(name, func(t *testing.T) {
			slow.TestIf(t, name == "where and" || name == "where in space")
			var stored Stored
			if err := json.Unmarshal(must(json.Marshal(c.shape.Store())), &stored); err != nil {
				t.Fatal(err)
			}
			checkBody(t, bodyOf(must(Load(stored))), c)
		})
	}
}

// checkBody compares quadrature and sampling with the known measures, and normals and formulas with Contains.
func checkBody(t *testing.T, b *Body, want known) {
	t.Helper()
	const count = 3000
	near(t, "the measure", b.Measure(at()), want.measure, want.tolerance)
	near(t, "the boundary", measureOf(b.Boundary()...), want.boundary, want.tolerance)
	if !b.Varies() && b.Fill() < 0.5 {
		t.Errorf("only %g of the cube lands in the shape", b.Fill())
	}
	indicator, volume, area := b.Indicator(g), 0.0, 0.0
	if indicator != nil {
		tape := expr.NewTape(indicator)
		for i := range count {
			if point := at(); (b.Map(point, unitOf(i)) > 0) != (tape.At(point, nil)[0] == 1) {
				t.Fatalf("the indicator is wrong at %v", point)
			}
		}
	}
	for i := range count {
		point, unit := at(), make([]float64, 3)
		density := b.Map(point, unitOf(i))
		volume += density / count
		if b.Unmap(unit, point); (density > 0) != b.Contains(point, 0) || math.Abs(unit[0]-unitOf(i)[0]) > 1e-7 {
			t.Fatalf("Map, Unmap and Contains disagree at %v", point)
		}
	}
	near(t, "the sampled measure", volume, want.measure, 0.06)
	for _, p := range b.Boundary() {
		if p.Fill() < 0.01 {
			t.Errorf("the patch %s holds next to nothing", p.Name)
		}
		formulas, wrong := p.Normal(g), 0
		tape := expr.NewTape(formulas...)
		for i := range count / 4 {
			point := at()
			normal, density := p.Map(point, unitOf(i))
			if area += density / (count / 4); density == 0 {
				continue
			}
			if !b.Contains(point, 0) || formulas != nil && vecOf(tape.At(point, nil)).minus(normal).norm() > 1e-7 {
				t.Fatalf("%v, with the normal %v, is not on %s", point, normal, p.Name)
			}
			beyond := b.position(point).along(normal, 1e-6)
			if point := at(beyond[:]...); b.Contains(point, 0) || !b.Contains(point, 2e-6) {
				wrong++
			}
		}
		if wrong > 1 {
			t.Errorf("%d normals of %s do not point out", wrong, p.Name)
		}
	}
	near(t, "the sampled boundary", area, want.boundary, 0.04)
}

// Boxes on a grid touch and coincide in every way, and their cells can be counted.
func TestCombinedBoxesMatchTheirCells(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		var shape *Shape
		var cells [7][7]bool
		for part := range 5 {
			x, y := 1+random.IntN(3), 1+random.IntN(3)
			right, top, adds := x+1+random.IntN(3), y+1+random.IntN(3), part%2 == 0
			switch next := boxOf(float64(x), float64(y), float64(right), float64(top)); {
			case part == 0:
				shape = next
			case adds:
				shape = plus(shape, next)
			default:
				shape = minus(shape, next)
			}
			for i := range (right - x) * (top - y) {
				cells[x+i%(right-x)][y+i/(right-x)] = adds
			}
		}
		b, area, length := bodyOf(shape), 0.0, 0.0
		for i := range 36 {
			x, y := 1+i/6, 1+i%6
			for _, neighbour := range []bool{cells[x-1][y], cells[x][y-1]} {
				if neighbour != cells[x][y] {
					length++
				}
			}
			if cells[x][y] {
				area++
			}
			if got := b.Contains(at(float64(x), float64(y)+0.5), 0); got != (cells[x][y] || cells[x-1][y]) {
				t.Fatalf("Contains(%d, %d.5) is %v in %v", x, y, got, cells)
			}
		}
		near(t, "the area", b.Measure(nil), area, 1e-7)
		near(t, "the length", measureOf(b.Boundary()...), length, 1e-7)
	}
}

func TestNarrowedPatches(t *testing.T) {
	plate, hole := boxOf(-2, -1.5, 2, 1.5).Named("plate"), ballOf(0.5, 0, 0).Named("hole")
	b, inner := bodyOf(minus(plate, hole)), bodyOf(hole)
	narrowed := func(narrow func(*Patch) *Patch) (sum float64) {
		for _, p := range b.Boundary() {
			sum += measureOf(narrow(p))
		}
		return sum
	}
	near(t, "on the hole", narrowed(func(p *Patch) *Patch { return p.On(inner) }), math.Pi, 1e-12)
	near(t, "off the hole", narrowed(func(p *Patch) *Patch { return p.Off(inner) }), 14, 1e-12)
	near(t, "x = 2", narrowed(func(p *Patch) *Patch { return p.Flat(0, 2, true) }), 3, 1e-12)
	near(t, "x = 0.5", narrowed(func(p *Patch) *Patch { return p.Flat(0, 0.5, true) }), 0, 1e-12)
	near(t, "y > r", narrowed(func(p *Patch) *Patch { return p.Passing(g.Less(g.Axis(3), g.Axis(1))).Off(inner) }), 6.4, 1e-12)

	circle, point := b.Boundary()[4], at()
	if normal, _ := circle.Map(point, []float64{0}); circle.Name != "hole" || point[0] != 0.5 || normal != (Vec{-1}) {
		t.Errorf("the normal of %s at %v is %v", circle.Name, point, normal)
	}
	between := Interface(bodyOf(boxOf(0, 0, 1, 2)), bodyOf(boxOf(1, 0.5, 3, 4)))
	if normal, _ := between[0].Map(point, []float64{0.5}); len(between) != 1 || normal != (Vec{1}) {
		t.Errorf("the interface has %d patches and the normal %v", len(between), normal)
	}
	near(t, "the interface", measureOf(between...), 1.5, 1e-9)
}

func TestCorners(t *testing.T) {
	for name, c := range map[string]struct {
		shape   *Shape
		degrees []float64
	}{
		"step":  {minus(boxOf(0, 0, 4, 2), boxOf(0, 1, 2, 2)), []float64{90, 90, 90, 90, 90, 270}},
		"lens":  {must(Intersection(ballOf(1, 0, 0), ballOf(1, 1, 0))), []float64{120, 120}},
		"pair":  {plus(ballOf(1, 0, 0), ballOf(1, 1, 0)), []float64{240, 240}},
		"dart":  {polygonOf(0, 0, 1, 1, 2, 0, 1, math.Sqrt(3)), []float64{15, 15, 60, 270}},
		"round": {polarOf(g.Const(1)), nil},
	} {
		var degrees []float64
		b := bodyOf(c.shape)
		for _, corner := range Corners(b.Boundary(), nil) {
			degrees = append(degrees, math.Round(corner.Angle*180/math.Pi*1e3)/1e3)
			sin, cos := math.Sincos(corner.From + corner.Angle/2)
			if !b.Contains(at(corner.At[0]+1e-3*cos, corner.At[1]+1e-3*sin), 0) {
				t.Errorf("%s: the corner %v opens outward", name, corner)
			}
		}
		if slices.Sort(degrees); !slices.Equal(degrees, c.degrees) {
			t.Errorf("%s has the angles %v, want %v", name, degrees, c.degrees)
		}
	}
}

func TestBadShapes(t *testing.T) {
	s := g.Input(0)
	for want, shape := range map[string]*Shape{
		"in plate, the box from (1, 0) to (0, 1) is empty": boxOf(1, 0, 0, 1).Named("plate"),
		"the shape is empty":                      minus(ballOf(1, 0, 0), boxOf(-1, -1, 1, 1)),
		"is empty; check":                         must(Intersection(boxOf(0, 0, 1, 1), boxOf(2, 2, 3, 3))),
		"the shape is empty at r = 0.8":           minus(boxOf(0, 0, 0.5, 0.5), must(Ball(numbers(0, 0), g.Axis(3)))),
		"radius -0.1, so it is empty at r = 0.2":  must(Ball(numbers(0, 0), g.Sub(g.Axis(3), g.Const(0.3)))),
		"crosses or touches itself at (0.5, 0.5)": polygonOf(0, 0, 1, 1, 1, 0, 0, 1),
		"the polygon crosses":                     polygonOf(0, 0, 1, 1, 2, 2),
		"the curve crosses":                       polarOf(g.Add(g.Const(0.4), g.Call("cos", s))),
		"not closed: it starts at (1, 0)":         polarOf(g.Add(g.Const(1), s)),
		"the curve is not finite":                 polarOf(g.Call("sqrt", g.Call("cos", s))),
		"depends on the axis x":                   must(Ball(numbers(0, 0), g.Axis(0))),
	} {
		if _, err := NewBody(shape, frameOf(2)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	for _, name := range []string{"varying hole", "varying curve", "where", "clockwise L"} {
		b, point, unit := bodyOf(knownShapes()[name].shape), at(), unitOf(1)
		p := b.Boundary()[0]
		if count := testing.AllocsPerRun(20, func() {
			point[3] += 0.01
			b.Map(point, unit)
			p.Map(point, unit)
			b.Contains(point, 1e-6)
		}); count > 0 {
			t.Errorf("%s allocates %g times", name, count)
		}
	}
}
