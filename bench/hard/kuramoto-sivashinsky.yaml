# Chaotic: an error at the start grows about 100,000 times.
# reference: ks_chaotic.csv
title: Kuramoto-Sivashinsky equation
domain:
  x: {range: [0, 2*pi], periodic: true}
  t: [0, 1]
unknowns: [u]
equations:
  - u_t + 100/16*u*u_x + 100/16^2*u_xx + 100/16^4*u_xxxx = 0
conditions:
  t = 0: u = cos(x)*(1 + sin(x))
train: {tolerance: 6.5e-4, seconds: 1800}
