# A rarefaction, a contact and a shock.
title: Sod's shock tube without viscosity
domain:
  x: [-1, 1]
  t: [0, 0.2]
constants:
  gamma: 5/3
unknowns: [rho > 0, u, p > 0]
define:
  E: p/(gamma - 1) + rho*u^2/2
equations:
  - rho_t + dx(rho*u) = 0
  - dt(rho*u) + dx(rho*u^2 + p) = 0
  - dt(E) + dx(u*(E + p)) = 0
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
train:
  tolerance: 1e-2
  seconds: 180
