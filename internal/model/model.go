package model

import (
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Model is a solved problem. It holds all that was resolved in solving, and does not change.
type Model struct {
	Title string
	Names problem.Names
	// Pieces divide the time axis, in rising order. Without a time axis there is one.
	Pieces []Piece
}

// Piece is the solution for the times up to and including Until that no earlier piece covers.
type Piece struct {
	// Until is ignored in the last piece.
	Until float64
	// Ansatz has no slots.
	Ansatz  *network.Ansatz
	Weights []float64
	// Recipe may be nil.
	Recipe *Recipe
}

// Recipe is what training chose for a piece. Evaluation ignores it; a warm start takes it up.
type Recipe struct {
	// Window runs from the time of the piece's data to its other end, and is zero for all of time.
	Window    [2]float64 `json:"window,omitzero"`
	Layers    int        `json:"layers,omitempty"`
	Width     int        `json:"width,omitempty"`
	Harmonics int        `json:"harmonics,omitempty"`
	Sketch    int        `json:"sketch,omitempty"`
	Viscous   bool       `json:"viscous,omitempty"`
	// Resized holds the factor by which training corrected the expected size of each unknown.
	Resized []float64 `json:"resized,omitempty"`
	// Oscillations holds the wave numbers that decided for or against a first layer of sines.
	Oscillations []float64 `json:"oscillations,omitempty"`
	// Annealed holds the value that each annealed constant had reached, by name.
	Annealed map[string]float64 `json:"annealed,omitempty"`
}
