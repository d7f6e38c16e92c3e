title: A steady heat source from the final temperature
domain:
  x: [0, 1]
  t: [0, 1]
unknowns:
  u:
  f: {of: [x]}
define:
  wave(n): (1 - exp(-(n*pi)^2*t/5))*sin(n*pi*x)/n^2
equations:
  - u_t = u_xx/5 + f
conditions:
  t = 0 or boundary: u = 0
  t = 1: u = wave(1) + wave(2)
reference:
  u: wave(1) + wave(2)
  f: pi^2/5*(sin(pi*x) + sin(2*pi*x))
