# A family of problems: the potential of a charge that lies at (a, 0) in a grounded square.
# The network sees only x and y, and nothing is built in, so its layers must learn all that they know.
title: A charge in a grounded square
domain:
  x: [-1, 1]
  y: [-1, 1]
constants:
  a: 0
  r: 0.1
unknowns: [u]
equations:
  - -lap(u) = exp(-((x - a)^2 + y^2)/(2*r^2))/(2*pi*r^2)
conditions:
  boundary: u = 0
network:
  layers: 4
  width: 12
  fourier: off
train:
  conditions: penalty
  tolerance: 1e-3
