# Ideal magnetohydrodynamics: five waves, one of them a shock and a rarefaction joined.
title: Brio and Wu's shock tube
domain:
  x: [-0.5, 0.5]
  t: [0, 0.1]
constants:
  gamma: 2
  Bx: 0.75
unknowns: [rho > 0, u, v, p > 0, By]
define:
  total: p + (Bx^2 + By^2)/2
  E: p/(gamma - 1) + rho*(u^2 + v^2)/2 + (Bx^2 + By^2)/2
equations:
  - rho_t + dx(rho*u) = 0
  - dt(rho*u) + dx(rho*u^2 + total) = 0
  - dt(rho*v) + dx(rho*u*v - Bx*By) = 0
  - dt(E) + dx(u*(E + total) - Bx*(u*Bx + v*By)) = 0
  - By_t + dx(u*By - v*Bx) = 0
conditions:
  t = 0 or boundary:
    - rho = if(x < 0, 1, 0.125)
    - u = 0
    - v = 0
    - p = if(x < 0, 1, 0.1)
    - By = if(x < 0, 1, -1)
train:
  tolerance: 1e-2
  seconds: 180
