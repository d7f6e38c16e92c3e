# Optimal control of a diffusion in 100 dimensions. Without the goal, the whole
# region that the diffusion reaches is solved, which takes about ten times as long.
#
# Source:   Han, Jentzen and E (PNAS 2018); the reference is by Cole and Hopf's transform
# Command:  gridless solve examples/hjb.yaml
# Expected: a relative error below 1e-3 at the goal
title: Hamilton-Jacobi-Bellman equation in 100 dimensions
domain:
  x: {range: [-inf, inf], dim: 100, around: 0}
  t: [0, 1]
unknowns: [u]
define:
  cost: u(x=0, t=0)
equations:
  - u_t + lap(u) = sum(grad(u)^2)
conditions:
  t = 1: u = log((1 + sum(x^2))/2)
outputs: [cost]
reference:
  - {u: 4.5901617, at: {x: 0, t: 0}}
train:
  goal: cost
