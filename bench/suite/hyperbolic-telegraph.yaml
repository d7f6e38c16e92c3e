title: Telegraph equation on a lossy line, shorted at one end and open at the other
domain:
  x: [0, 1]
  t: [0, 4]
constants:
  R: 0.8
  L: 1
  G: 0.1
  C: 0.5
  k: 3*pi/2
  damping: (R/L + G/C)/2
  omega: sqrt((k^2 + R*G)/(L*C) - damping^2)
unknowns: [v]
equations:
  - v_xx = L*C*v_tt + (R*C + G*L)*v_t + R*G*v
conditions:
  t = 0: [v = sin(k*x), v_t = 0]
  x = 0: v = 0
  x = 1: v_x = 0
reference:
  v: sin(k*x)*exp(-damping*t)*(cos(omega*t) + damping/omega*sin(omega*t))
