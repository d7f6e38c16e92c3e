# Raissi's Allen-Cahn problem. Its initial state has a kink at the periodic seam.
# reference: allen_cahn.csv
title: Allen-Cahn equation
domain:
  x: {range: [-1, 1], periodic: true}
  t: [0, 1]
unknowns: [u]
equations:
  - u_t = 1e-4*u_xx + 5*u - 5*u^3
conditions:
  t = 0: u = x^2*cos(pi*x)
train: {tolerance: 2e-6}
