title: Travelling front of the Kuramoto-Sivashinsky equation
domain:
  x: [-20, 20]
  t: [0, 4]
constants:
  c: 2
  k: sqrt(11/19)/2
unknowns: [u]
define:
  s: tanh(k*(x + 5 - c*t))
  front: c + 30/19*k*(11*s^3 - 9*s)
equations:
  - u_t + u*u_x + u_xx + u_xxxx = 0
conditions:
  t = 0: u = front
  boundary:
    - u = front
    - u_x = dx(front)
reference:
  u: front
