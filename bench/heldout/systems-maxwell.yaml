title: Transverse magnetic mode of a square metal cavity
domain:
  x: [0, 1]
  y: [0, 1]
  t: [0, 0.8]
constants:
  w: pi*sqrt(5)
unknowns: [E, A, B]
equations:
  - E_t = B_x - A_y
  - A_t = -E_y
  - B_t = E_x
conditions:
  t = 0: [E = sin(pi*x)*sin(2*pi*y), A = 0, B = 0]
  boundary: E = 0
reference:
  E: sin(pi*x)*sin(2*pi*y)*cos(w*t)
  A: -2*pi/w*sin(pi*x)*cos(2*pi*y)*sin(w*t)
  B: pi/w*cos(pi*x)*sin(2*pi*y)*sin(w*t)
