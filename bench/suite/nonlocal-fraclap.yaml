title: The fractional Laplacian on an interval, with a source that is not even
domain:
  x: [-1, 1]
constants:
  alpha: 1.5
unknowns: [u]
equations:
  - fraclap(u, alpha) = gamma(1 + alpha) + gamma(2 + alpha)*x
conditions:
  boundary: u = 0
reference:
  u: (1 - x^2)^(alpha/2)*(1 + x)
