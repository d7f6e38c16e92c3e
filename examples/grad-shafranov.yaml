# The poloidal flux of a tokamak plasma whose pressure is linear in the flux, within its last closed surface.
#
# Source:   Solov'ev's closed form
# Command:  gridless solve examples/grad-shafranov.yaml
# Expected: a relative L2 error below 1e-3
title: Grad-Shafranov equilibrium
domain:
  R, Z: plasma
shapes:
  plasma: curve([sqrt(1 + 2*a*cos(s)), a*kappa*sin(s)/sqrt(1 + 2*a*cos(s))], s, 0, 2*pi)
constants:
  a: 0.32 # the minor radius, for a major radius of 1
  kappa: 1.7 # the elongation
unknowns: [psi]
equations:
  - R*dR(psi_R/R) + psi_ZZ = -2*(1 + 1/kappa^2)*R^2
conditions:
  plasma: psi = 0
reference:
  psi: a^2 - (R*Z/kappa)^2 - (R^2 - 1)^2/4
