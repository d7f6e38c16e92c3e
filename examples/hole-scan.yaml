# The potential between a grounded hole and a charged rim, for every radius of the hole from 0.1 to 0.6 in one run.
#
# Source:   separation of variables
# Command:  gridless solve examples/hole-scan.yaml
# Expected: a relative L2 error below 1e-3
title: Scan over the radius of a hole
domain:
  x, y: plate - hole
shapes:
  plate: disk([0, 0], 1)
  hole: disk([0, 0], radius)
parameters:
  radius: [0.1, 0.6]
unknowns: [u]
define:
  s: (x^2 + y^2)/radius^2
equations:
  - lap(u) = 0
conditions:
  hole: u = 0
  plate: u = 1 + x
reference:
  u: -log(s)/(2*log(radius)) + x*(1 - 1/s)/(1 - radius^2)
