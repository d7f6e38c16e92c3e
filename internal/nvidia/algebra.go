package nvidia

import "unsafe"

// algebra holds cuBLAS and cuSOLVER, which are loaded when first needed, since that takes a while.
type algebra struct {
	blas, solver             *library
	blasHandle, solverHandle uintptr
	workspace                Array[float64]
	info                     Array[int32]
}

// Matrix is a column-major matrix of float64 on the device. A symmetric one is stored in its lower half.
type Matrix struct {
	Address       Address
	Rows, Columns int
	// Pitch is the distance between columns.
	Pitch int
}

// Values of cuBLAS's enumerations.
const (
	lowerHalf     = 0
	plain         = 0
	transposed    = 1
	anyDiagonal   = 0
	unitIncrement = 1
)

// loadAlgebra loads cuBLAS and cuSOLVER unless they are loaded, and reports whether the device still works.
func (d *Device) loadAlgebra() bool {
	if d.solverHandle == 0 && d.err == nil {
		var err error
		d.blas, err = loadToolkit("cuBLAS", d.version, "libcublas.so.13", "libcublas.so.12")
		d.Fail(err)
		d.solver, err = loadToolkit("cuSOLVER", d.version, "libcusolver.so.12", "libcusolver.so.11")
		d.Fail(err)
		d.call(d.blas, "cublasCreate_v2", uintptr(unsafe.Pointer(&d.blasHandle)))
		d.call(d.solver, "cusolverDnCreate", uintptr(unsafe.Pointer(&d.solverHandle)))
	}
	return d.err == nil
}

func (d *Device) closeAlgebra() {
	if d.solverHandle != 0 {
		_ = d.try(d.solver, "cusolverDnDestroy", d.solverHandle)
	}
	if d.blasHandle != 0 {
		_ = d.try(d.blas, "cublasDestroy_v2", d.blasHandle)
	}
}

// AddColumnGram adds AᵀA to a symmetric matrix.
func (d *Device) AddColumnGram(to, a Matrix) { d.addGram(to, a, transposed, a.Rows) }

// AddRowGram adds AAᵀ to a symmetric matrix.
func (d *Device) AddRowGram(to, a Matrix) { d.addGram(to, a, plain, a.Columns) }

func (d *Device) addGram(to, a Matrix, operation uintptr, depth int) {
	if one := 1.0; d.loadAlgebra() {
		d.call(d.blas, "cublasDsyrk_v2", d.blasHandle, lowerHalf, operation, uintptr(to.Rows), uintptr(depth),
			uintptr(unsafe.Pointer(&one)), uintptr(a.Address), uintptr(a.Pitch), uintptr(unsafe.Pointer(&one)), uintptr(to.Address), uintptr(to.Pitch))
	}
}

// Cholesky replaces a symmetric matrix by its factor, and reports whether every pivot was positive.
func (d *Device) Cholesky(m Matrix) bool {
	if !d.loadAlgebra() {
		return false
	}
	var size int32
	d.call(d.solver, "cusolverDnDpotrf_bufferSize", d.solverHandle, lowerHalf, uintptr(m.Rows), uintptr(m.Address), uintptr(m.Pitch), uintptr(unsafe.Pointer(&size)))
	d.workspace.Reserve(d, int(size))
	d.info.Reserve(d, 1)
	d.call(d.solver, "cusolverDnDpotrf", d.solverHandle, lowerHalf, uintptr(m.Rows), uintptr(m.Address), uintptr(m.Pitch),
		uintptr(d.workspace.At(0)), uintptr(size), uintptr(d.info.At(0)))
	info := []int32{-1}
	d.info.Get(d, info, 0)
	return info[0] == 0
}

// Solve replaces the vector at x by its solution for the matrix that has the given Cholesky factor.
func (d *Device) Solve(factor Matrix, x Address) {
	for _, operation := range [...]uintptr{plain, transposed} {
		d.call(d.blas, "cublasDtrsv_v2", d.blasHandle, lowerHalf, operation, anyDiagonal, uintptr(factor.Rows), uintptr(factor.Address), uintptr(factor.Pitch), uintptr(x), unitIncrement)
	}
}

// Divide replaces a matrix by its solution for a lower triangle.
func (d *Device) Divide(m, triangle Matrix) {
	const fromLeft = 0
	one := 1.0
	d.call(d.blas, "cublasDtrsm_v2", d.blasHandle, fromLeft, lowerHalf, plain, anyDiagonal, uintptr(m.Rows), uintptr(m.Columns), uintptr(unsafe.Pointer(&one)),
		uintptr(triangle.Address), uintptr(triangle.Pitch), uintptr(m.Address), uintptr(m.Pitch))
}

// Multiply stores Ax, or Aᵀx, in the vector at to.
func (d *Device) Multiply(to Address, a Matrix, transpose bool, x Address) {
	one, zero, operation := 1.0, 0.0, uintptr(plain)
	if transpose {
		operation = transposed
	}
	if d.loadAlgebra() {
		d.call(d.blas, "cublasDgemv_v2", d.blasHandle, operation, uintptr(a.Rows), uintptr(a.Columns), uintptr(unsafe.Pointer(&one)), uintptr(a.Address), uintptr(a.Pitch),
			uintptr(x), unitIncrement, uintptr(unsafe.Pointer(&zero)), uintptr(to), unitIncrement)
	}
}
