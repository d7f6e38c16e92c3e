title: Linear system whose rates are 1 and 1000
domain:
  t: [0, 4]
unknowns: [u, v]
equations:
  - u_t = 998*u + 1998*v
  - v_t = -999*u - 1999*v
conditions:
  t = 0: [u = 1, v = 0]
reference:
  u: 2*exp(-t) - exp(-1000*t)
  v: exp(-1000*t) - exp(-t)
