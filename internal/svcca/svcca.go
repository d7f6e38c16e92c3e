package svcca

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Directions is an orthonormal basis for the leading part of what some functions span. The zero value spans nothing.
type Directions struct{ basis mat.Matrix }

// Leading returns the fewest directions that hold a share of the functions' variance.
// The values, which must be finite, have a row for each point and a column for each function.
func Leading(values mat.Matrix, share float64) Directions {
	centred := mat.DenseCopyOf(values)
	points, functions := centred.Dims()
	column := make([]float64, points)
	for j := range functions {
		floats.AddConst(-stat.Mean(mat.Col(column, j, centred), nil), column)
		centred.SetCol(j, column)
	}
	var svd mat.SVD
	if !svd.Factorize(centred, mat.SVDThinU) {
		return Directions{}
	}
	// A direction below this share of the values' size is their rounding.
	const rounding = 1e-12
	sizes, floor := svd.Values(nil), rounding*mat.Norm(values, 2)
	count, left := len(sizes), (1-share)*floats.Dot(sizes, sizes)
	for ; count > 0; count-- {
		size := sizes[count-1]
		if left -= size * size; left < 0 && size > floor {
			break
		}
	}
	if count == 0 {
		return Directions{}
	}
	var u mat.Dense
	svd.UTo(&u)
	return Directions{u.Slice(0, points, 0, count)}
}

// Count returns the number of directions.
func (d Directions) Count() int {
	if d.basis == nil {
		return 0
	}
	_, count := d.basis.Dims()
	return count
}

// Correlations returns, in falling order, the cosines of the angles between two spans at the same points.
func Correlations(a, b Directions) []float64 {
	if a.Count() == 0 || b.Count() == 0 {
		return nil
	}
	var overlap mat.Dense
	var svd mat.SVD
	if overlap.Mul(a.basis.T(), b.basis); !svd.Factorize(&overlap, mat.SVDNone) {
		return nil
	}
	cosines := svd.Values(nil)
	for i, cosine := range cosines {
		cosines[i] = min(cosine, 1)
	}
	return cosines
}

// Similarity returns the mean of the correlations, or 0 if there are none.
func Similarity(a, b Directions) float64 {
	cosines := Correlations(a, b)
	return floats.Sum(cosines) / float64(max(1, len(cosines)))
}
