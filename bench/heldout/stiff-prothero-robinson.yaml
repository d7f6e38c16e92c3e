title: Prothero and Robinson's equation, started off its slow solution
domain:
  t: [0, 6]
constants:
  k: 2000
unknowns: [u]
equations:
  - u_t = -k*(u - cos(t)) - sin(t)
conditions:
  t = 0: u = 3
reference:
  u: cos(t) + 2*exp(-k*t)
