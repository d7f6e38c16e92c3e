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
