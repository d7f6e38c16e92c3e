title: Fast reversible reaction with slow diffusion in a closed tube
domain:
  x: [0, 1]
  t: [0, 1]
constants:
  D: 0.1
  kf: 200
  kb: 50
unknowns: [a, b]
define:
  rate: kf*a - kb*b
  total: 1 + 0.5*exp(-D*pi^2*t)*cos(pi*x)
  converted: kf/(kf + kb)*(1 - exp(-(kf + kb)*t))
equations:
  reactant: a_t = D*a_xx - rate
  product: b_t = D*b_xx + rate
conditions:
  t = 0:
    - a = 1 + 0.5*cos(pi*x)
    - b = 0
  boundary:
    - dn(a) = 0
    - dn(b) = 0
reference:
  a: total*(1 - converted)
  b: total*converted
