title: Fractional relaxation of order one half
domain:
  t: [0, 5]
unknowns: [u]
equations:
  - caputo(u, t, 0.5) = -u
conditions:
  t = 0: u = 1
reference:
  u: exp(t)*erfc(sqrt(t))
