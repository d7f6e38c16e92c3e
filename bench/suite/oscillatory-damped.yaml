title: Lightly damped oscillator over 29 periods
domain:
  t: [0, 60]
constants:
  w: sqrt(8.9996)
unknowns: [u]
equations:
  - u_tt + 0.04*u_t + 9*u = 0
conditions:
  t = 0:
    - u = 1
    - u_t = 0
reference:
  u: exp(-0.02*t)*(cos(w*t) + 0.02/w*sin(w*t))
