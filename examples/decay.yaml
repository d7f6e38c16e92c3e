# A system of ordinary differential equations: a substance A turns into B, and B
# into C, each at a rate in proportion to its amount.
#
# Source:   Bateman's closed form for a decay chain
# Command:  gridless solve examples/decay.yaml
# Expected: a relative L2 error below 1e-3 in each amount
title: Decay chain
domain:
  t: [0, 5]
constants:
  k1: 2
  k2: 0.7
unknowns: [A, B, C]
equations:
  - A_t = -k1*A
  - B_t = k1*A - k2*B
  - C_t = k2*B
conditions:
  t = 0: [A = 1, B = 0, C = 0]
reference:
  A: exp(-k1*t)
  B: k1*(exp(-k1*t) - exp(-k2*t))/(k2 - k1)
  C: 1 - (k2*exp(-k1*t) - k1*exp(-k2*t))/(k2 - k1)
