package report

import (
	"encoding/binary"
	"math"
	"slices"
)

// layer is a field on the page's grid, in 16 bits a value: rows from the bottom, then each stop of the sliders, of which the first runs fastest.
type layer struct {
	Name    string `json:"name"`
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
	// Codes run evenly from Lo to Hi. If Knee is not 0, the value is Knee times the sinh of that, and Knee also ends the scale of colours.
	Codes []byte  `json:"codes"`
	Lo    float64 `json:"lo"`
	Hi    float64 `json:"hi"`
	Knee  float64 `json:"knee"`

	Reference *series `json:"reference"`
}

// noValue is the code of a point outside the domain.
const noValue = math.MaxUint16

func fieldLayer(values []float64) layer {
	l := layer{Codes: make([]byte, 0, 2*len(values))}
	l.Lo, l.Hi = extent(values)
	for _, value := range values {
		code := uint16(noValue)
		if drawable(value) {
			code = uint16((value-l.Lo)/(l.Hi-l.Lo)*(noValue-1) + 0.5)
		}
		l.Codes = binary.LittleEndian.AppendUint16(l.Codes, code)
	}
	return l
}

// errorLayer keeps the digits of usual values beside a few that are far larger, as at a corner. It changes the values.
func errorLayer(values []float64) layer {
	knee := usualSize(values)
	for i, value := range values {
		values[i] = math.Asinh(value / knee)
	}
	l := fieldLayer(values)
	l.Knee = knee
	return l
}

// usualSize returns a positive size that few of the values exceed.
func usualSize(values []float64) float64 {
	const mostSampled, share = 5000, 0.998
	sizes := []float64{tiniest}
	for i := 0; i < len(values); i += 1 + len(values)/mostSampled {
		if drawable(values[i]) && values[i] != 0 {
			sizes = append(sizes, math.Abs(values[i]))
		}
	}
	slices.Sort(sizes)
	return sizes[int(share*float64(len(sizes)))]
}
