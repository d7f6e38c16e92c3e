title: Shallow water near the site of a dam of 12 m, after it has burst
domain:
  x: [-40, 80]
  t: [5, 30]
constants:
  g: 9.81
  c: sqrt(12*g)
unknowns: [h > 0, u]
define:
  depth: (2*c - x/t)^2/(9*g)
  velocity: 2*(c + x/t)/3
equations:
  mass: h_t + dx(h*u) = 0
  momentum: dt(h*u) + dx(h*u^2 + g*h^2/2) = 0
conditions:
  t = 5: [h = depth, u = velocity]
  x = -40: u = velocity
reference:
  h: depth
  u: velocity
