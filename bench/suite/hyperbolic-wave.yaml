title: String that is both plucked and struck
domain:
  x: [0, 2]
  t: [0, 1]
unknowns: [u]
equations:
  - u_tt = 9*u_xx
conditions:
  t = 0:
    - u = sin(pi*x/2)
    - u_t = 2*sin(pi*x)
  boundary: u = 0
reference:
  u: sin(pi*x/2)*cos(1.5*pi*t) + 2/(3*pi)*sin(pi*x)*sin(3*pi*t)
