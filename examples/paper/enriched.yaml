# A gas model, with sources for what it lacks, beside measurements of the reacting plasma of the example mhd.
# The command writes experiment.csv from a finite-volume solution of that example.
#
# Source:   arXiv 1905.04351, (8.19) and Table 3. The paper's penalty is 1e-4, which
#           loses most of f3; here it is chosen from the data
title: A gas model enriched with measurements of a plasma
domain:
  x: [-0.5, 0.5]
  t: [0, 0.1]
constants:
  gamma: 5/3
  tau: 0.005
  kappa: 0.005
unknowns: [rho > 0, u, T > 0]
sources: [f1, f2, f3]
define:
  p: rho*T
  E: p/(gamma - 1) + rho*u^2/2
equations:
  mass: rho_t + dx(rho*u) = f1
  momentum: dt(rho*u) + dx(rho*u^2 + p - tau*rho*u_x) = f2
  energy: dt(E) + dx(u*(E + p) - tau*rho*u*u_x - kappa*T_x) = f3
conditions:
  t = 0 or boundary:
    - rho = if(x < 0, 1.08, 0.9891)
    - u = if(x < 0, 1.2, -0.0131)
    - T = if(x < 0, 0.8796, 0.9823)
data:
  file: experiment.csv
  use: [rho, rho*u, E]
candidates:
  - dx(By^2 + Bz^2)
  - u*dx(By^2 + Bz^2)
train: {tolerance: 3e-3, seconds: 180}
