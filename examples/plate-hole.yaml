# A quarter of a steel plate with a round hole, pulled along x in plane stress. The
# outer edges carry the stress of an infinite plate, so the stress at the top of the hole is three times the load.
#
# Source:   Kirsch's closed form
# Command:  gridless solve examples/plate-hole.yaml
# Expected: a relative L2 error below 1e-3, and a concentration of 3
title: Elastic plate with a hole
domain:
  x, y: plate - hole
shapes:
  plate: box([0, 0], [4*a, 4*a])
  hole: disk([0, 0], a)
constants:
  a: 0.01
  E: 210e9
  nu: 0.3
  load: 1e8
  G: E/(2*(1 + nu))
  kappa: (3 - nu)/(1 + nu)
unknowns: [u, v]
define:
  stress(d): G*(grad(d) + transpose(grad(d))) + E*nu/(1 - nu^2)*div(d)*eye(2)
  sigma: stress(vec(u, v))
  s: a^2/(x^2 + y^2)
  c: s*(x^2 - y^2)/a^2
  kirsch: load/(8*G)*vec(x*((kappa + 1)*(1 + 2*s) + 2*s*(1 - s)*(2*c - 1)), y*(kappa - 3 + 2*s*(1 - kappa) + 2*s*(1 - s)*(2*c + 1)))
  peak: sigma[1][1]/load
  concentration: peak(x=0, y=a)
equations:
  - div(sigma) = 0
conditions:
  hole: dot(sigma, normal) = 0
  x = 0: [u = 0, v_x = 0]
  y = 0: [v = 0, u_y = 0]
  elsewhere: dot(sigma, normal) = dot(stress(kirsch), normal)
outputs: [concentration]
reference:
  u: kirsch[1]
  v: kirsch[2]
