title: A loaded string that presses against a ceiling
domain:
  x: [0, 1]
constants:
  free: sqrt(0.3/4)
unknowns: [u]
equations:
  - -u_xx = 8
conditions:
  boundary: u = 0
  domain: u <= 0.3
reference:
  u: 0.3 - 4*max(abs(x - 0.5) - (0.5 - free), 0)^2
