title: Decaying Taylor-Green vortex
domain:
  x: {range: [-pi, pi], periodic: true}
  y: {range: [-pi, pi], periodic: true}
  t: [0, 2]
constants:
  nu: 0.1
unknowns: [u, v, p]
define:
  vel: vec(u, v)
  decay: exp(-2*nu*t)
equations:
  momentum: dt(vel) + dot(grad(vel), vel) = -grad(p) + nu*lap(vel)
  continuity: div(vel) = 0
conditions:
  t = 0: vel = vec(sin(x)*cos(y), -cos(x)*sin(y))
  x = 0 and y = 0: p = 0
reference:
  u: sin(x)*cos(y)*decay
  v: -cos(x)*sin(y)*decay
  p: (cos(2*x) + cos(2*y) - 2)/4*decay^2
