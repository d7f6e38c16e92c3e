# Sod's shock tube for every gamma from 1.1 to 2, in one run.
#
# Source:   section 6.2 of Michoski, Milosavljevic, Oliver and Hatch (arXiv 1905.04351),
#           and the exact Riemann solution
# Command:  gridless solve examples/sod-gamma.yaml --seconds 240
#           gridless eval sod-gamma.out --grid x=201,gamma=10 --at t=0.2
# Expected: at t = 0.2, against the exact solution without viscosity, a mean squared
#           error over x and gamma below the paper's 2e-4 (rho), 1.36e-3 (u) and 2.5e-4 (p)
title: Sod over gamma
domain:
  x: [-1, 1]
  t: [0, 0.2]
parameters:
  gamma: [1.1, 2]
constants:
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
