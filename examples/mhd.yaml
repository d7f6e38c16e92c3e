# A shock tube in a plasma of two species that react near x = 0. Seven waves of
# magnetohydrodynamics spread from the jump, while the reaction feeds mass in.
#
# Source:   Michoski, Milosavljevic, Oliver and Hatch (arXiv 1905.04351), (8.17)
#           and Table 3. The magnetic pressure in the energy flux gains the
#           factor u that the paper drops, and sigma, which it omits, is 0.05
# Command:  gridless classic examples/mhd.yaml --method fv2 --cells 2000
title: Reacting magnetohydrodynamic shock tube
domain:
  x: [-0.5, 0.5]
  t: [0, 0.1]
constants:
  gamma: 5/3
  tau: 0.005
  kappa: 0.005
  Bx: 2
  k: 150
  A1: 0.9
  A2: 2
  sigma: 0.05
unknowns: [rho1 > 0, rho2 > 0, u, v, w, T > 0, By, Bz]
define:
  rho: rho1 + rho2
  p: rho*T
  E: p/(gamma - 1) + rho*u^2/2
  magnetic: (Bx^2 + By^2 + Bz^2)/(8*pi)
  total: E + rho*(v^2 + w^2)/2 + magnetic
  zeta: exp(-x^2/(2*sigma^2))/(12*sigma*sqrt(2*pi))
equations:
  species 1: rho1_t + dx(rho1*u) = k*zeta*(A1 + rho1^2*rho2 - A2*rho1 - rho1)
  species 2: rho2_t + dx(rho2*u) = k*zeta*(A2*rho1 - rho1^2*rho2)
  momentum x: dt(rho*u) + dx(rho*u^2 + p + magnetic - Bx^2/(4*pi) - tau*rho*u_x) = 0
  momentum y: dt(rho*v) + dx(rho*u*v - Bx*By/(4*pi) - tau*rho*v_x) = 0
  momentum z: dt(rho*w) + dx(rho*u*w - Bx*Bz/(4*pi) - tau*rho*w_x) = 0
  energy: dt(total) + dx(u*(total + p + magnetic) - Bx*(u*Bx + v*By + w*Bz)/(4*pi) - tau*rho*u*u_x - kappa*T_x) = 0
  induction y: By_t + dx(u*By - v*Bx) = 0
  induction z: Bz_t + dx(u*Bz - w*Bx) = 0
conditions:
  t = 0 or boundary:
    - rho1 = 2/3*if(x < 0, 1.08, 0.9891)
    - rho2 = 1/3*if(x < 0, 1.08, 0.9891)
    - u = if(x < 0, 1.2, -0.0131)
    - v = if(x < 0, 0.01, 0.0269)
    - w = if(x < 0, 0.5, 0.010037)
    - T = if(x < 0, 0.8796, 0.9823)
    - By = if(x < 0, 3.6, 4.0244)
    - Bz = if(x < 0, 2, 2.0026)
train:
  tolerance: 1e-2
