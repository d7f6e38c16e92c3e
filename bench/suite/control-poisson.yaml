title: The source that brings a temperature nearest to a target
domain:
  x: [0, 1]
  y: [0, 1]
constants:
  cost: 1e-4
unknowns: [u, q]
define:
  wave(m, n): sin(m*pi*x)*sin(n*pi*y)
  reached(m, n): wave(m, n)/(1 + cost*pi^4*(m^2 + n^2)^2)
  multiplier1: 2*cost*pi^2*(2*reached(1, 1) + 13*reached(2, 3)) # for the test of the closed form
minimize: integral((u - wave(1, 1) - wave(2, 3))^2 + cost*q^2)
equations:
  - -lap(u) = q
conditions:
  boundary: u = 0
reference:
  u: reached(1, 1) + reached(2, 3)
  q: pi^2*(2*reached(1, 1) + 13*reached(2, 3))
