# Two streams meet and stop behind a shock each.
title: Colliding shocks
domain:
  x: [-1, 1]
  t: [0, 0.4]
constants:
  gamma: 1.4
unknowns: [rho > 0, u, p > 0]
define:
  E: p/(gamma - 1) + rho*u^2/2
equations:
  - rho_t + dx(rho*u) = 0
  - dt(rho*u) + dx(rho*u^2 + p) = 0
  - dt(E) + dx(u*(E + p)) = 0
conditions:
  t = 0 or boundary:
    - rho = 1
    - u = if(x < 0, 1, -1)
    - p = 1
reference:
  - rho: riemann_rho(x/t, gamma, 1, 1, 1, 1, -1, 1)
    u: riemann_u(x/t, gamma, 1, 1, 1, 1, -1, 1)
    p: riemann_p(x/t, gamma, 1, 1, 1, 1, -1, 1)
    at: {t: 0.4}
train:
  tolerance: 1e-2
  seconds: 180
