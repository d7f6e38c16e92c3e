title: Korteweg-de Vries soliton
domain:
  x: [-10, 10]
  t: [0, 2]
constants:
  c: 4
  x0: -4
unknowns: [u]
define:
  soliton: c/2*sech(sqrt(c)/2*(x - x0 - c*t))^2
equations:
  - u_t + 6*u*u_x + u_xxx = 0
conditions:
  t = 0: u = soliton
  x = -10: u = soliton
  # Short waves run to the left, so the second condition belongs on the right.
  x = 10:
    - u = soliton
    - u_x = dx(soliton)
reference:
  u: soliton
