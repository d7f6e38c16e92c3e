# Sirignano and Spiliopoulos (JCP 2018). The reference is a binomial tree on the one asset that the geometric mean behaves as.
title: American call on the geometric mean of d assets
domain:
  x: {range: [0, inf], dim: d, around: 1}
  t: [0, 2]
constants:
  d: 20
  rho: 0.75 + 0.25*eye(d)
unknowns: [u]
define:
  g: max(prod(x)^(1/d) - 1, 0)
equations:
  - max(u_t - 0.02*dot(x, grad(u)) + 0.25^2/2*sum(rho*outer(x, x)*hess(u)), g - u) = 0
conditions:
  t = 2: u = g
reference:
  - {u: "if(d = 3, 0.107190, if(d = 20, 0.100332, if(d = 100, 0.099351, 0.099228)))", at: {x: 1, t: 0}}
train:
  goal: u(x=1, t=0)
