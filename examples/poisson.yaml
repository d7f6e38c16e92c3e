# Poisson's equation -lap(u) = f on a rectangle, with a given flux through its
# right side and u = 0 on the others.
#
# Source:   a manufactured solution
# Command:  gridless solve examples/poisson.yaml
# Expected: a relative L2 error below 1e-3
title: Poisson equation
domain:
  x: [0, 2]
  y: [0, 1]
unknowns: [u]
equations:
  - -lap(u) = 2*pi^2*sin(pi*x)*sin(pi*y)
conditions:
  x = 2: dn(u) = pi*sin(pi*y)
  elsewhere: u = 0
reference:
  u: sin(pi*x)*sin(pi*y)
