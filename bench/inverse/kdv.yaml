# The two coefficients of the Korteweg-de Vries equation, from 200 values at each of two times.
# They are 1 and 0.0025.
title: Korteweg-de Vries equation between two snapshots
domain:
  x: {range: [-1, 1], periodic: true}
  t: [0.2, 0.8]
unknowns: [u]
fit:
  lambda1: 0.5
  lambda2: {guess: 0.005, min: 0}
equations:
  - u_t + lambda1*u*u_x + lambda2*u_xxx = 0
data: data.csv
train: {tolerance: 2e-4}
