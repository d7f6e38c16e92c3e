title: Chirp whose frequency rises sixfold
domain:
  t: [1, 6]
unknowns: [u]
equations:
  - u_tt - u_t/t + 4*t^2*u = 0
conditions:
  t = 1: [u = sin(1), u_t = 2*cos(1)]
reference:
  u: sin(t^2)
