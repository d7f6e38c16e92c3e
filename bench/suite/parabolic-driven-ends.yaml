title: Heat equation with a source and end temperatures that change
domain:
  x: [0, 1]
  t: [0, 1]
unknowns: [u]
equations:
  - u_t - u_xx = (1 - x)*cos(t) + x
conditions:
  x = 0: u = 2 + sin(t)
  x = 1: u = 3 + t
  t = 0: u = 2 + x + sin(pi*x)
reference:
  u: (1 - x)*(2 + sin(t)) + x*(3 + t) + exp(-pi^2*t)*sin(pi*x)
