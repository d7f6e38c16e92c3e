# The objective is 4/(9*l). The kinks in the control keep it from the default tolerance.
title: The Bryson-Denham problem, a double integrator turned round within a wall
domain: {t: [0, 1]}
constants: {l: 1/9}
unknowns: [x, v, a]
minimize: integral(a^2/2, over=t)
equations: [x' = v, v' = a]
conditions:
  t = 0: [x = 0, v = 1]
  t = 1: [x = 0, v = -1]
  domain: x <= l
reference:
  x: l*(1 - max(0, 1 - min(t, 1 - t)/(3*l))^3)
  v: sign(0.5 - t)*max(0, 1 - min(t, 1 - t)/(3*l))^2
  a: -2/(3*l)*max(0, 1 - min(t, 1 - t)/(3*l))
train: {tolerance: 5e-3}
