# Shallow water: a rarefaction and a bore.
title: Dam break
domain:
  x: [-1, 1]
  t: [0, 0.15]
constants:
  g: 9.81
unknowns: [h > 0, u]
equations:
  - h_t + dx(h*u) = 0
  - dt(h*u) + dx(h*u^2 + g*h^2/2) = 0
conditions:
  t = 0 or boundary:
    - h = if(x < 0, 2, 1)
    - u = 0
train:
  tolerance: 1e-2
  seconds: 180
