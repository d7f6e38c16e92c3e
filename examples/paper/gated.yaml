# Section 7 of arXiv 1905.04351: 15 gated blocks, which have 249,861 weights against
# the plain network's 248,451. See docs/studies/paper.md.
title: Sod shock tube with a gated network
domain:
  x: [-1, 1]
  t: [0, 0.2]
constants:
  gamma: 5/3
  tau: 0.005
  steps: 100000
  rate: 1e-4
unknowns: [rho, u, p]
define:
  E: p/(gamma - 1) + rho*u^2/2
  T: p/rho
  stress: tau*rho*u_x
equations:
  mass: rho_t + dx(rho*u) = 0
  momentum: dt(rho*u) + dx(rho*u^2 + p - stress) = 0
  energy: dt(E) + dx(u*(E + p - stress)) = 0
conditions:
  t = 0 or boundary:
    - rho = if(x < 0, 1, 0.125)
    - u = 0
    - p = if(x < 0, 1, 0.1)
reference:
  - rho: riemann_rho(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1)
    u: riemann_u(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1)
    p: riemann_p(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1)
    at: {t: 0.2}
network: {kind: gated, layers: 16, width: 63, activation: tanh, init: xavier}
train:
  points: {equations: 5000, t = 0: 1024}
  sampling: uniform
  weights: equal
  conditions: penalty
  stages:
    - {optimizer: adam, steps: steps, rate: rate, decay: {every: steps/4, factor: 0.1}}
