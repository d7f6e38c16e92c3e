# Han, Jentzen and E (PNAS 2018). Cole and Hopf's transform gives u(0, 0) as one integral over a chi-squared law.
title: Hamilton-Jacobi-Bellman equation in 100 dimensions
domain:
  x: {range: [-inf, inf], dim: 100, around: 0}
  t: [0, 1]
unknowns: [u]
equations:
  - u_t + lap(u) = sum(grad(u)^2)
conditions:
  t = 1: u = log((1 + sum(x^2))/2)
reference:
  - {u: 4.5901617, at: {x: 0, t: 0}}
