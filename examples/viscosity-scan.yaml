# A travelling front of Burgers' equation, for every viscosity from 0.01 to 1 in
# one run. The front's width is in proportion to nu, so nu is spread by equal ratios.
#
# Source:   the closed form below, which also gives the data
# Command:  gridless solve examples/viscosity-scan.yaml
#           gridless eval viscosity-scan.out u --grid x=201,nu=5 --at t=1
# Expected: a relative L2 error below 1e-3 over the whole range
title: Burgers front over viscosity
domain:
  x: [-1, 1]
  t: [0, 1]
parameters:
  nu: {range: [0.01, 1], log: true}
unknowns: [u]
define:
  front: (1 - tanh((x - t/2)/(4*nu)))/2
equations:
  - u_t + u*u_x = nu*u_xx
conditions:
  t = 0 or boundary: u = front
reference:
  u: front
