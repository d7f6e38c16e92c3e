# Two streams part and leave a near vacuum.
title: Double rarefaction
domain:
  x: [-1, 1]
  t: [0, 0.15]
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
    - u = if(x < 0, -2, 2)
    - p = 0.4
reference:
  - rho: riemann_rho(x/t, gamma, 1, -2, 0.4, 1, 2, 0.4)
    u: riemann_u(x/t, gamma, 1, -2, 0.4, 1, 2, 0.4)
    p: riemann_p(x/t, gamma, 1, -2, 0.4, 1, 2, 0.4)
    at: {t: 0.15}
train:
  tolerance: 1e-2
  seconds: 180
