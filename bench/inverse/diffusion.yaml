# A tiny coefficient from 30 values and a guess that is 30 times too large. It is 3.2e-10.
title: Diffusion in a film
domain:
  x: [0, 2e-4]
  t: [0, 20]
unknowns: [c]
fit:
  D: {guess: 1e-8, min: 0}
equations:
  - c_t = D*c_xx
conditions:
  boundary: c = 0
  t = 0: c = 5*sin(pi*x/2e-4)
data: data.csv
