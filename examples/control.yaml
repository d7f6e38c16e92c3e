# Optimal control: heat a rod so that it ends near a wanted profile, at little cost.
# The adjoint equation and its final condition are derived; gridless check prints them.
#
# Source:   separation of variables
# Command:  gridless solve examples/control.yaml
# Expected: a relative L2 error below 1e-3
title: Optimal heating of a rod
domain:
  x: [0, 1]
  t: [0, 1]
constants:
  k: 0.1
  cost: 0.01
  decay: k*pi^2
  strength: 1/(cost + (1 - exp(-2*decay))/(2*decay))
unknowns: [u, q]
minimize: integral((u(t=1) - sin(pi*x))^2) + cost*integral(q^2, over=[x, t])
equations:
  - u_t = k*u_xx + q
conditions:
  t = 0 or boundary: u = 0
reference:
  u: strength*exp(-decay)*sinh(decay*t)/decay*sin(pi*x)
  q: strength*exp(decay*(t - 1))*sin(pi*x)
