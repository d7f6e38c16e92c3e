package report

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
)

const (
	usualFrames, mostFrames = 41, 500
	// mostPixels bounds all frames together, which are held in memory.
	mostPixels = 1_000_000_000
	// The delays are in hundredths of a second.
	frameDelay, lastDelay = 8, 100
)

// framesAxis returns which of some ordered axes an animation runs along: time, or else the last.
func (v *view) framesAxis(free []int) int {
	if time := v.timeAxis(); slices.Contains(free, time) {
		return time
	}
	return free[len(free)-1]
}

// writeGIF draws a frame for each view.
func writeGIF(w io.Writer, title, caption string, views []*view, dots int) error {
	var animation gif.GIF
	palette, nearest := gifPalette(), map[color.RGBA]uint8{}
	for _, v := range views {
		p, err := v.page(title, caption)
		if err != nil {
			return err
		}
		if width, height := p.size(); pixels(width, dots)*pixels(height, dots) > mostPixels/len(views) {
			return mistake("the animation would have more than %.0e pixels; use fewer frames or expressions, or a lower --dpi", float64(mostPixels))
		}
		frame := paletted(p.raster(dots), palette, nearest)
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, frameDelay)
	}
	animation.Delay[len(views)-1] = lastDelay
	return gif.EncodeAll(w, &animation)
}

// paletted gives each pixel the nearest colour of a palette. The search for that is slow, so nearest remembers it.
func paletted(picture *image.RGBA, palette color.Palette, nearest map[color.RGBA]uint8) *image.Paletted {
	frame := image.NewPaletted(picture.Rect, palette)
	var last color.RGBA
	var index uint8
	for i := range frame.Pix {
		pixel := picture.Pix[4*i:]
		if own := (color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]}); own != last {
			var known bool
			if index, known = nearest[own]; !known {
				index = uint8(palette.Index(own))
				nearest[own] = index
			}
			last = own
		}
		frame.Pix[i] = index
	}
	return frame
}

// gifPalette holds the colours of lines and text as they fade into white at their edges, and the shades of maps.
func gifPalette() color.Palette {
	const size, fades = 256, 8
	palette := color.Palette{color.White}
	for _, c := range append(lineColours[:], color.RGBA{A: 255}) {
		for i := range fades {
			fade := func(value uint8) uint8 { return value + uint8(int(255-value)*i/fades) }
			palette = append(palette, color.RGBA{fade(c.R), fade(c.G), fade(c.B), 255})
		}
	}
	count := size - len(palette)
	for i := range count {
		palette = append(palette, shade(float64(i)/float64(count-1)))
	}
	return palette
}
