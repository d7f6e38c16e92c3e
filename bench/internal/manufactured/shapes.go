package manufactured

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// shaped makes the axes of space those of a shape, whose points have a positive level on every face.
func (m *maker) shaped(note, shape string) {
	m.note(note)
	names := []string{"x", "y", "z"}[:len(m.space)]
	m.entries = append(m.entries, strings.Join(names, ", ")+": "+shape)
	m.excludes = func(point []float64) bool {
		return slices.ContainsFunc(m.faces, func(f face) bool { return real(f.level.at(point)) < 0 })
	}
}

// pointText writes a point that is given in units.
func (m *maker) pointText(units ...float64) string {
	var coordinates []string
	for i, u := range units {
		coordinates = append(coordinates, decimal(m.axes[i].position(u)))
	}
	return "[" + strings.Join(coordinates, ", ") + "]"
}

func (m *maker) lengthText(units float64) string { return decimal(rounded(units*m.axes[0].unit, 15)) }

// addRound adds the face of an ellipsoid in the first axes. Outward is -1 for a hole.
func (m *maker) addRound(place string, center, radii []float64, outward float64) {
	level, squares := num(outward), num(0)
	normal := slices.Repeat([]*formula{num(0)}, len(m.space))
	for i, radius := range radii {
		a := m.axes[i]
		from := times(1/(radius*a.unit), plus(-a.position(center[i]), a.formula))
		level, normal[i] = add(level, times(-outward, pow(from, 2))), times(outward*radii[0]/radius, from)
		squares = add(squares, pow(normal[i], 2))
	}
	if slices.Min(radii) < slices.Max(radii) {
		for i := range radii {
			normal[i] = mul(normal[i], pow(squares, -0.5))
		}
	}
	m.faces = append(m.faces, face{place: place, level: level, normal: normal})
}

func (m *maker) addBall(name string, center []float64, radius, outward float64) {
	kind := map[int]string{2: "disk", 3: "ball"}[len(center)]
	m.shapes = append(m.shapes, fmt.Sprintf("%s: %s(%s, %s)", name, kind, m.pointText(center...), m.lengthText(radius)))
	m.addRound(name, center, slices.Repeat([]float64{radius}, len(center)), outward)
}

func (m *maker) round(note string, dimensions int, isHollow bool) {
	m.addSpace(slices.Repeat([]float64{1}, dimensions)...)
	center := slices.Repeat([]float64{0.5}, dimensions)
	m.addBall("body", center, 0.5, 1)
	if !isHollow {
		m.shaped(note, "body")
		return
	}
	m.addBall("core", center, m.between(0.05, 0.38), -1)
	m.shaped(note, "body - core")
}

func (m *maker) disc()    { m.round("disc", 2, false) }
func (m *maker) annulus() { m.round("annulus", 2, true) }
func (m *maker) ball()    { m.round("ball", 3, false) }
func (m *maker) shell()   { m.round("shell", 3, true) }

func (m *maker) ellipse() {
	height := m.between(0.3, 0.8)
	m.addSpace(1, height)
	half := []float64{0.5, height / 2}
	m.shapes = append(m.shapes, fmt.Sprintf("body: ellipse(%s, [%s, %s])", m.pointText(half...), m.lengthText(half[0]), m.lengthText(half[1])))
	m.addRound("body", half, half, 1)
	m.shaped("ellipse", "body")
}

func (m *maker) cylinder() {
	m.addSpace(1, 1, m.between(0.4, 2))
	m.shapes = append(m.shapes, fmt.Sprintf("section: disk(%s, %s)", m.pointText(0.5, 0.5), m.lengthText(0.5)))
	m.addRound("section", []float64{0.5, 0.5}, []float64{0.5, 0.5}, 1)
	m.addSides(2)
	m.shaped("cylinder", "section")
	m.entries = []string{"x, y: section", m.axes[2].entry()}
}

// polygon is convex, with its vertices near a circle.
func (m *maker) polygon() {
	m.addSpace(1, 1)
	vertices, turn := make([][2]float64, 3+m.IntN(4)), m.Float64()
	var texts []string
	for i := range vertices {
		sin, cos := math.Sincos(2 * math.Pi * (turn + (float64(i)+0.4*m.Float64())/float64(len(vertices))))
		vertices[i] = [2]float64{math.Round(50+50*cos) / 100, math.Round(50+50*sin) / 100}
		texts = append(texts, m.pointText(vertices[i][:]...))
	}
	x, y := m.axes[0], m.axes[1]
	for i, from := range vertices {
		to := vertices[(i+1)%len(vertices)]
		dx, dy := rounded(to[0]-from[0], 12), rounded(to[1]-from[1], 12)
		line := sub(times(dx, plus(-y.position(from[1]), y.formula)), times(dy, plus(-x.position(from[0]), x.formula)))
		length := math.Hypot(dx, dy)
		m.faces = append(m.faces, face{place: line.String() + " = 0", level: times(1/x.unit, line), normal: []*formula{num(dy / length), num(-dx / length)}})
	}
	m.shaped("polygon", "polygon("+strings.Join(texts, ", ")+")")
}

func (m *maker) addPlate(height float64) {
	m.addSpace(1, height)
	m.shapes = append(m.shapes, fmt.Sprintf("plate: box(%s, %s)", m.pointText(0, 0), m.pointText(1, height)))
	m.addSides(0)
	m.addSides(1)
}

func (m *maker) lShape() {
	m.addPlate(1)
	left, bottom := m.between(0.3, 0.7), m.between(0.3, 0.7)
	m.shapes = append(m.shapes, fmt.Sprintf("notch: box(%s, %s)", m.pointText(left, bottom), m.pointText(1, 1)))
	x, y := m.axes[0].position(left), m.axes[1].position(bottom)
	m.addSide(0, x, 1)
	m.addSide(1, y, 1)
	m.shaped("L-shape", "plate - notch")
	m.excludes = func(point []float64) bool { return point[0] > x && point[1] > y }
}

func (m *maker) plateWithHoles() {
	height := m.between(0.5, 1)
	m.addPlate(height)
	shape := "plate"
	for i, x := range oneOf(m, []float64{m.between(0.3, 0.7)}, []float64{0.27, 0.72}) {
		name := fmt.Sprint("hole", i+1)
		m.addBall(name, []float64{x, m.between(0.4*height, 0.6*height)}, m.spread(0.03, 0.16), -1)
		shape += " - " + name
	}
	m.shaped("holes", shape)
}
