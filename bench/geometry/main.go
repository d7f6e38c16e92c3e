package main

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"math"
	"runtime"
	"time"

	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/sample"
)

const tube = 0.3 // the radius of the torus's tube, around a circle of radius 1

func main() {
	triangles := flag.Int("triangles", 100_000, "of the smaller file; the other has ten times as many")
	points := flag.Int("points", 100_000, "to draw inside")
	repeats := flag.Int("repeats", 5, "the fastest counts")
	flag.Parse()

	fmt.Println("| Triangles | Load, s | Draw, s | Volume over the torus's |\n|---|---|---|---|")
	var loads []float64
	for _, count := range []int{*triangles, 10 * *triangles} {
		file, volume := torus(count), 0.0
		var body *geometry.Body
		load := fastest(*repeats, func() { body = read(file) })
		drawing := fastest(*repeats, func() { volume = draw(body, *points) })
		fmt.Printf("| %d | %.3f | %.3f | %.4f |\n", count, load, drawing, volume/(2*math.Pi*math.Pi*tube*tube))
		loads = append(loads, load)
	}
	fmt.Printf("\nTen times the triangles take %.1f times as long to load.\n", loads[1]/loads[0])
}

func fastest(repeats int, work func()) float64 {
	least := math.Inf(1)
	for range repeats {
		runtime.GC()
		start := time.Now()
		work()
		least = min(least, time.Since(start).Seconds())
	}
	return least
}

func read(file []byte) *geometry.Body {
	shape, _, err := geometry.Read("torus.stl", bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	body, err := geometry.NewBody(shape, geometry.Frame{Space: []int{0, 1, 2}, Lo: make([]float64, 3), Hi: make([]float64, 3)})
	if err != nil {
		log.Fatal(err)
	}
	return body
}

// draw finds so many random points inside, and returns the volume that they give.
func draw(body *geometry.Body, count int) (volume float64) {
	point, unit, tries := make([]float64, 3), make([]float64, 3), 0
	for ; count > 0; tries++ {
		sample.Key(1).Child(tries).Fill(unit)
		if density := body.Map(point, unit); density > 0 {
			volume, count = volume+density, count-1
		}
	}
	return volume / float64(tries)
}

// torus returns a binary STL.
func torus(triangles int) []byte {
	const across = 200
	around := triangles / 2 / across
	file := binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(2*across*around))
	add := func(corners ...[2]int) {
		file = append(file, make([]byte, 12)...)
		for _, c := range corners {
			y, x := math.Sincos(2 * math.Pi * float64(c[0]%around) / float64(around))
			z, out := math.Sincos(2 * math.Pi * float64(c[1]%across) / across)
			for _, coordinate := range []float64{x * (1 + tube*out), y * (1 + tube*out), tube * z} {
				file = binary.LittleEndian.AppendUint32(file, math.Float32bits(float32(coordinate)))
			}
		}
		file = append(file, 0, 0)
	}
	for i := range around {
		for j := range across {
			add([2]int{i, j}, [2]int{i + 1, j}, [2]int{i + 1, j + 1})
			add([2]int{i, j}, [2]int{i + 1, j + 1}, [2]int{i, j + 1})
		}
	}
	return file
}
