title: Poisson-Boltzmann double layer, nanometres thick, at a charged wall in brine
domain:
  x: [0, L] # m
constants:
  L: 2e-8
  q: 1.602176634e-19 # C
  kT: 1.380649e-23*298 # J
  eps: 78.5*8.8541878e-12 # F/m
  n0: 10*6.02214076e23 # 1/m^3
  zeta: 0.1 # V
  debye: sqrt(eps*kT/(2*n0*q^2))
unknowns: [psi]
define:
  g: tanh(q*zeta/(4*kT))*exp(-x/debye)
  gouy: 2*kT/q*log((1 + g)/(1 - g))
equations:
  - eps*psi_xx = 2*q*n0*sinh(q*psi/kT)
conditions:
  x = 0: psi = zeta
  x = L: psi = gouy
reference:
  psi: gouy
