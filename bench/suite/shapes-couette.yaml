title: Viscous flow between a turning cylinder and a fixed one
domain:
  x, y: shell - shaft
shapes:
  shell: disk([0, 0], 2)
  shaft: disk([0, 0], 1)
constants:
  nu: 0.05
define:
  vel: vec(u, v)
  r2: x^2 + y^2
  spin: (4/r2 - 1)/3
unknowns: [u, v, p]
equations:
  - dot(grad(vel), vel) + grad(p) = nu*lap(vel)
  - div(vel) = 0
conditions:
  shaft: vel = vec(-y, x)
  shell: vel = 0
  x = 1 and y = 0: p = 0
reference:
  u: -y*spin
  v: x*spin
  p: (r2/2 - 8/r2 - 4*log(r2) + 7.5)/9
