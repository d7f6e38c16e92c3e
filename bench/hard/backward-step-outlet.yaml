# backward-step.yaml with the outlet that its reference shows. The factor 1.5 is read off the reference's u and p at x = 4.
# reference: pinnacle_backstep.csv
title: Flow over a backward step, with an outlet that resists backflow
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
  x = 4: ["p = 1.5*min(u, 0)", v = 0]
  elsewhere: [u = 0, v = 0]
