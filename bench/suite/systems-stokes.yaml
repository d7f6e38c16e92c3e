title: Colliding Stokes flow
domain:
  x: [-1, 1]
  y: [-1, 1]
unknowns: [u, v, p]
define:
  vel: vec(u, v)
equations:
  - lap(vel) = grad(p)
  - div(vel) = 0
conditions:
  boundary: vel = vec(20*x*y^3, 5*x^4 - 5*y^4)
  x = -1 and y = -1: p = -40
reference:
  u: 20*x*y^3
  v: 5*x^4 - 5*y^4
  p: 60*x^2*y - 20*y^3
