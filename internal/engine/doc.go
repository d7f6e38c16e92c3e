// Package engine is the interface between training and the device that runs
// compiled programs. The Jacobian never crosses it: an optimizer sees rows of
// residuals, vectors of the size of the weights, and a matrix that it can only
// factor and solve with.
package engine
