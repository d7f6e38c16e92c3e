title: Heat equation on a square
domain:
  x: [0, 1]
  y: [0, 1]
  t: [0, 1]
unknowns: [u]
equations:
  - u_t = 0.2*(u_xx + u_yy)
conditions:
  t = 0: u = sin(pi*x)*sin(pi*y)
  boundary: u = 0
reference:
  u: exp(-0.4*pi^2*t)*sin(pi*x)*sin(pi*y)
