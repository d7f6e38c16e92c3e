# The two coefficients of the Navier-Stokes equations, and the pressure, from 5,000 velocities behind a cylinder.
# They are 1 and 0.01.
title: Cylinder wake
domain:
  x: [1, 8]
  y: [-2, 2]
  t: [0, 19.9]
unknowns: [u, v, p]
fit:
  lambda1: 0.5
  lambda2: {guess: 0.05, min: 0}
equations:
  - u_t + lambda1*(u*u_x + v*u_y) = -p_x + lambda2*lap(u)
  - v_t + lambda1*(u*v_x + v*v_y) = -p_y + lambda2*lap(v)
  - u_x + v_y = 0
data: {file: data.csv, use: [u, v]}
