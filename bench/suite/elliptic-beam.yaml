title: Euler-Bernoulli cantilever under a triangular load
domain:
  x: [0, L]
constants:
  L: 2
  EI: 5
  q0: 3
unknowns: [w]
equations:
  - EI*diff(w, x, 4) = q0*(1 - x/L)
conditions:
  x = 0: [w = 0, w_x = 0]
  x = L: [w_xx = 0, w_xxx = 0]
reference:
  w: q0*x^2*(10*L^3 - 10*L^2*x + 5*L*x^2 - x^3)/(120*L*EI)
