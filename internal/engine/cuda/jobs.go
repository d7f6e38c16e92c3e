package cuda

import (
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// These are the twins of the structs in the *.cu files of package cusource, which explain them. An int has 64 bits.

type mode int

const (
	rowsMode mode = iota
	gradientMode
	pullbackMode
	jacobianMode
)

type task struct {
	Program, Count, Lanes int
	Point, Stride         int
	Row, RowStride        int
	Partial, Formula      int
}

type sweepJob struct {
	Mode                              mode
	Count                             int
	Tasks, Inputs, Packed, Far        nvidia.Address
	FarPitch                          int
	Rows, Squares, Partials, Jacobian nvidia.Address
	JacobianRow, JacobianPitch        int
}

type packJob struct {
	Weights, Sources, Packed nvidia.Address
	Count                    int
	Incoming, Inputs         nvidia.Address
	InputCount               int
}

type shares struct{ First, Pitch, Count int }

type place struct{ Program, At int32 }

type gradientJob struct {
	Partials, Shares, Starts, Places nvidia.Address
	Weights, Team                    int
}

type reduceJob struct {
	Gradient gradientJob
	Result   nvidia.Address
}

type descendJob struct {
	Gradient                         gradientJob
	State, Losses, BestStep, Squares nvidia.Address
	Tasks, Step                      int
	Numbers                          engine.Numbers
}

type foldJob struct {
	Jacobian, Sketched       nvidia.Address
	Rows, Pitch              int
	Starts, Weights, Factors nvidia.Address
}

type squareJob struct {
	Matrix, Copy, Diagonal nvidia.Address
	Size, Pitch            int
}
