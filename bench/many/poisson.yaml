# The last term of the condition is 0 on the boundary. It keeps that formula from being the solution inside.
title: Poisson equation in 100 dimensions
domain:
  x: {range: [0, 1], dim: 100}
constants:
  k: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
    33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62,
    63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92,
    93, 94, 95, 96, 97, 98, 99, 100]
  wave: 2 + sin(3*k)
  w: cos(k)/5
unknowns: [u]
define:
  exact: sum(sin(wave*x + k))/5 + sin(dot(w, x))
equations:
  - lap(u) = -sum(wave^2*sin(wave*x + k))/5 - dot(w, w)*sin(dot(w, x))
conditions:
  boundary: u = exact + 100*min(x*(1 - x))
reference:
  u: exact
