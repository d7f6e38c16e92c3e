# The Euler equations of an ideal gas, started from a jump: a rarefaction, a
# contact and a shock. The viscosity tau walks down to 1e-3 during training.
#
# Source:   Sod's shock tube with gamma = 5/3, and its exact Riemann solution
# Command:  gridless solve examples/sod.yaml --seconds 60
# Expected: at t = 0.2, against the exact solution without viscosity, a mean
#           squared error below 5e-5 (rho), 3.4e-4 (u) and 6.25e-5 (p). Most of
#           that is the viscosity itself, which the error estimate does not count
title: Sod shock tube
domain:
  x: [-1, 1]
  t: [0, 0.2]
constants:
  gamma: 5/3
  tau: {value: 1e-3, anneal_from: 0.03}
unknowns: [rho > 0, u, p > 0]
define:
  E: p/(gamma - 1) + rho*u^2/2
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
reference: # of the limit tau = 0
  - rho: riemann_rho(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1)
    u: riemann_u(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1)
    p: riemann_p(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1)
    at: {t: 0.2}
train:
  tolerance: 1e-2
