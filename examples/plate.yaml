# The biharmonic equation for a round plate that is clamped at its rim, under a
# load that is heavier on one side.
#
# Source:   a manufactured solution
# Command:  gridless solve examples/plate.yaml
# Expected: a relative L2 error below 1e-3
title: Clamped plate
domain:
  x, y: disk([0, 0], 1)
unknowns: [w]
define:
  deflection: (1 - x^2 - y^2)^2*exp(x)
  load: lap(lap(deflection))
equations:
  - lap(lap(w)) = load
conditions:
  boundary: [w = 0, dn(w) = 0]
reference:
  w: deflection
