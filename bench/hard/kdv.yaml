# A cosine breaks into solitons.
# reference: kdv_raissi.csv
title: Korteweg-de Vries equation
domain:
  x: {range: [-1, 1], periodic: true}
  t: [0, 1]
unknowns: [u]
equations:
  - u_t + u*u_x + 0.0025*u_xxx = 0
conditions:
  t = 0: u = cos(pi*x)
train: {tolerance: 1e-4}
