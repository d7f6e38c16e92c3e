title: Nitrate that enters a clean aquifer, after Ogata and Banks
domain:
  x: [0, 200]
  t: [0, 60*86400]
constants:
  v: 1e-5
  D: 2e-5
  c0: 0.05
unknowns: [c]
equations:
  - c_t + v*c_x = D*c_xx
conditions:
  t = 0: c = 0
  x = 0: c = c0
  x = 200: c_x = 0
reference:
  c: c0/2*(erfc((x - v*t)/(2*sqrt(D*t))) + exp(v*x/D)*erfc((x + v*t)/(2*sqrt(D*t))))
