// Package diffusion reads a problem as a diffusion process: it finds the drift,
// covariance and driver of one parabolic or elliptic equation, its data, its walls and its obstacle.
// What cannot be read so is refused with the reason.
package diffusion
