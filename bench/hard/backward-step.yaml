# From PINNacle. The pressure is infinite at the edge of the step.
# The reference does not meet p = 0 where fluid would flow back in at the outlet, so this problem's solution is 6e-2 from it.
# reference: pinnacle_backstep.csv
title: Flow over a backward step
domain:
  x, y: box([0, 0], [4, 2]) - box([0, 1], [2, 2])
unknowns: [u, v, p]
define:
  w: vec(u, v)
equations:
  - dot(grad(w), w) + grad(p) = 0.01*lap(w)
  - div(w) = 0
conditions:
  x = 0: [u = 4*y*(1 - y), v = 0]
  x = 4: [p = 0, v = 0]
  elsewhere: [u = 0, v = 0]
