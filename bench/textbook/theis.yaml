title: Drawdown round a pumped well (Theis), in SI units
domain:
  r: [0.1, 2000]
  t: [0, 86400]
constants:
  Q: 0.01
  S: 2e-3
parameters:
  T: [1e-3, 5e-3]
unknowns: [s]
equations:
  - S*s_t = T*(s_rr + s_r/r)
conditions:
  t = 0: s = 0
  r = 0.1: 2*pi*r*T*s_r = -Q
  r = 2000: s = 0
reference:   # for a well of no radius in an endless aquifer
  s: Q/(4*pi*T)*integral(exp(-r^2*S/(4*T*w))/w, w, 0, t)
