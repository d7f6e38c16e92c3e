# From PINNacle. The pressure is infinite at the lid's two ends, as 0.08 times the logarithm of the distance.
# reference: pinnacle_lid_a4.csv
title: Cavity under a parabolic lid
domain: {x: [0, 1], y: [0, 1]}
unknowns: [u, v, p]
define:
  w: vec(u, v)
equations:
  - dot(grad(w), w) + grad(p) = 0.01*lap(w)
  - div(w) = 0
conditions:
  y = 1: [u = 4*x*(1 - x), v = 0]
  elsewhere: [u = 0, v = 0]
  x = 0 and y = 0: p = 0
