# Two coupled nonlinear equations, with trial forms written by hand in the manner
# of Lagaris, Likas and Fotiadis: each meets its initial value whatever the network gives.
#
# Source:   a manufactured solution
# Command:  gridless solve examples/lagaris-ode.yaml
# Expected: a relative L2 error below 1e-3
title: Coupled equations with trial forms
domain:
  x: [0, 3]
unknowns:
  u: {form: x*net}
  v: {form: 1 + x*net}
equations:
  - u_x = cos(x) + u^2 + v - (1 + x^2 + sin(x)^2)
  - v_x = 2*x - (1 + x^2)*sin(x) + u*v
reference:
  u: sin(x)
  v: 1 + x^2
