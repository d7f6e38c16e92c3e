# The price of a European call, for all prices of the asset that are likely from 100 on.
#
# Source:   the formula of Black and Scholes
# Command:  gridless solve examples/call.yaml
# Expected: a relative L2 error below 1e-3
title: European call
domain:
  S: {range: [0, inf], around: 100}
  t: [0, 1]
constants:
  sigma: 0.2
  r: 0.05
  K: 100
unknowns: [V]
define:
  left: 1 - t + 1e-30
  spread: sigma*sqrt(left)
  d1: (log(S/K) + r*left)/spread + spread/2
  N(z): erfc(-z/sqrt(2))/2
equations:
  - V_t + sigma^2/2*S^2*V_SS + r*S*V_S = r*V
conditions:
  t = 1: V = max(S - K, 0)
reference:
  V: S*N(d1) - K*exp(-r*left)*N(d1 - spread)
