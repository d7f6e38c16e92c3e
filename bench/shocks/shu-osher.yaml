# A shock at Mach 3 runs into waves of density. Lengths and times are a fifth of the usual ones.
title: Shu and Osher's problem
domain:
  x: [-1, 1]
  t: [0, 0.36]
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
    - rho = if(x < -0.8, 3.857143, 1 + 0.2*sin(25*x))
    - u = if(x < -0.8, 2.629369, 0)
    - p = if(x < -0.8, 10.33333, 1)
train:
  tolerance: 1e-2
  seconds: 180
