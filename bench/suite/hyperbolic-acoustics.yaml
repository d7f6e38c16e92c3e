title: Standing sound wave in a room with rigid walls
domain:
  x: [0, 1]
  y: [0, 1]
  t: [0, 1]
constants:
  rho: 1.2
  c: 1
  omega: c*pi*sqrt(5)
unknowns: [p, u, v]
define:
  vel: vec(u, v)
equations:
  mass: p_t + rho*c^2*div(vel) = 0
  momentum: rho*dt(vel) = -grad(p)
conditions:
  t = 0:
    - p = cos(pi*x)*cos(2*pi*y)
    - vel = vec(0, 0)
  boundary: dot(vel, normal) = 0
reference:
  p: cos(pi*x)*cos(2*pi*y)*cos(omega*t)
  u: pi/(rho*omega)*sin(pi*x)*cos(2*pi*y)*sin(omega*t)
  v: 2*pi/(rho*omega)*cos(pi*x)*sin(2*pi*y)*sin(omega*t)
