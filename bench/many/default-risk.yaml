# Han, Jentzen and E (PNAS 2018), whose reference comes from a multilevel Picard method.
title: Black-Scholes equation with default risk, for 100 assets
domain:
  x: {range: [0, inf], dim: 100, around: 100}
  t: [0, 1]
unknowns: [u]
define:
  Q: min(max(0.2 - 0.18*(u - 50)/20, 0.02), 0.2)
equations:
  - u_t + 0.02*dot(x, grad(u)) + 0.02*sum(x^2*diag(hess(u))) = (Q/3 + 0.02)*u
conditions:
  t = 1: u = min(x)
reference:
  - {u: 57.300, at: {x: 100, t: 0}}
train:
  goal: u(x=100, t=0)
