package plan

import (
	"cmp"
	"math"

	"github.com/gridless-pde/gridless/internal/problem"
)

// CandidatesPerPoint is how many points an adaptive draw looks at for each that it keeps.
const CandidatesPerPoint = 4

// JudgingRows returns how many interior rows a careful error estimate takes.
func JudgingRows(weights int) int {
	const rowsPerWeight, fewest, mostWork = 8, 4096, 4e11
	n := float64(weights)
	return int(min(max(rowsPerWeight*n, fewest), mostWork/(n*n)))
}

// countPoints gives the interior a few rows for each weight, unless the file says otherwise.
// The counts for judging never depend on the file's.
func (f *formulator) countPoints() {
	const rowsPerWeight, fewest, most, firstOrderPoints, mostCoordinates = 3, 256, 16384, 2048, 1 << 20
	weights, equations := f.Ansatz.Weights, len(f.Terms[0].Rows)
	f.Directions = f.directions(weights, f.Sketch)
	if f.Automatic() {
		weights = f.Directions
	}
	rows := rowsPerWeight * weights
	if f.Terms[0].Relieved { // between too few points, each draw would jolt a thin front
		rows *= 2
	}
	usual := min(max(rows/equations, fewest), most)
	if !f.Automatic() && !f.hasStage("gauss-newton") {
		usual = firstOrderPoints * min(len(f.Axes), 2)
	}
	usual = min(usual, max(fewest, mostCoordinates/len(f.Axes)))
	interior, judging := cmp.Or(f.Terms[0].Points, wholeTiles(float64(usual))), wholeTiles(float64(max(JudgingRows(f.Directions)/equations, fewest)))
	f.Terms[0].Points, f.Terms[0].JudgingPoints = interior, judging
	for i := 1; i < len(f.Terms); i++ {
		term := &f.Terms[i]
		term.Points, term.JudgingPoints = f.placePoints(term.Place, term.Points, interior, !f.isFirstOrder()),
			f.placePoints(term.Place, 0, judging, true)
		// The state at the start must fix every term of a series.
		least := wholeTiles(float64(rowsPerWeight * 2 * f.Harmonics))
		term.Points, term.JudgingPoints = max(term.Points, least), max(term.JudgingPoints, 2*least)
	}
}

// placePoints gives a place about as many points to a length as the interior has, unless some count is asked for.
func (f *formulator) placePoints(place problem.Place, asked, interior int, dense bool) int {
	free := len(f.Axes) - min(1, len(place.Faces))
	for _, b := range place.Bounds {
		if b.Lo == b.Hi && !place.Spans(b.Axis) {
			free--
		}
	}
	if place.Patch != nil {
		free--
	}
	if free == 0 && len(place.Faces) == 0 && (place.Patch == nil || len(place.Bounds) > 0) {
		return 1
	}
	const leastSharing = 4
	// A second-order method fits its points closely, and would slip between too few.
	n, denser := float64(interior), 1.0
	if dense {
		denser = 2.5
	}
	return cmp.Or(asked, wholeTiles(min(denser*math.Pow(n, float64(free)/float64(len(f.Axes))), n/float64(max(leastSharing, len(f.Terms)-1)))))
}

// wholeTiles rounds a count up to fill the tiles of either precision.
func wholeTiles(count float64) int {
	const tile = 64
	return tile * int(math.Ceil(count/tile))
}
