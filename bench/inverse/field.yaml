# A conductivity from its values on the boundary, and from u on a 50 x 50 grid with noise of 0.1.
title: Diffusion coefficient of a Poisson problem
domain:
  x: [0, 1]
  y: [0, 1]
unknowns: [u, a]
define:
  true_u: sin(pi*x)*sin(pi*y)
  true_a: 1/(1 + x^2 + y^2 + (x - 1)^2 + (y - 1)^2)
  f: -div(true_a*grad(true_u))
equations:
  - -div(a*grad(u)) = f
conditions:
  boundary: a = true_a
data: data.csv
reference: {u: true_u, a: true_a}
