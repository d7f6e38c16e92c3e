package engine

// Packed works on symmetric matrices of one size. Their elements are plain
// numbers that the caller keeps, so that they can be saved, in an order of the engine's choice.
type Packed interface {
	// Identity returns the elements of the identity matrix, in the place of old ones unless those are nil.
	Identity(elements []float64) []float64
	// UpdateAndMultiply adds l₀r₀ᵀ + l₁r₁ᵀ, which must be symmetric, to a matrix and stores its
	// product with x. Left and right each hold two vectors end to end, or are empty for no update.
	UpdateAndMultiply(elements, left, right, x, product []float64)
}

// Dense is a view of some numbers as a matrix.
type Dense struct {
	Elements                []float64
	Rows, Columns           int
	RowStride, ColumnStride int
}

// RowMajor views the elements as one row after another.
func RowMajor(elements []float64, rows, columns int) Dense {
	return Dense{elements, rows, columns, columns, 1}
}

// Transposed returns a view of the same numbers.
func (d Dense) Transposed() Dense {
	return Dense{d.Elements, d.Columns, d.Rows, d.ColumnStride, d.RowStride}
}
