# The reaction of the example mhd alone, at x = 0 where it is fastest. Two species
# settle on a limit cycle of period 7.086/(k zeta), which here is 0.071.
#
# Source:   Figure 10 of Michoski, Milosavljevic, Oliver and Hatch (arXiv 1905.04351);
#           the reference values are by a Runge-Kutta method of order 8
# Command:  gridless solve examples/brusselator.yaml
# Expected: a relative L2 error below 1e-3 in each density
title: Brusselator reaction
domain:
  t: [0, 0.3]
constants:
  k: 150
  A1: 0.9
  A2: 2
  sigma: 0.05
  zeta: 1/(12*sigma*sqrt(2*pi))
unknowns: [rho1 > 0, rho2 > 0]
equations:
  species 1: rho1_t = k*zeta*(A1 + rho1^2*rho2 - A2*rho1 - rho1)
  species 2: rho2_t = k*zeta*(A2*rho1 - rho1^2*rho2)
conditions:
  t = 0: [rho1 = 2/3*1.08, rho2 = 1/3*1.08]
reference:
  - {rho1: 0.382200835, rho2: 1.922871120, at: {t: 0.025}}
  - {rho1: 0.546260926, rho2: 2.887073577, at: {t: 0.05}}
  - {rho1: 1.750682199, rho2: 1.547849856, at: {t: 0.075}}
  - {rho1: 0.611060333, rho2: 2.056904473, at: {t: 0.1}}
  - {rho1: 0.644260596, rho2: 2.848023193, at: {t: 0.125}}
  - {rho1: 1.593753609, rho2: 1.401742225, at: {t: 0.15}}
  - {rho1: 0.584585583, rho2: 2.222208311, at: {t: 0.175}}
  - {rho1: 0.722401290, rho2: 2.841817819, at: {t: 0.2}}
  - {rho1: 1.384329648, rho2: 1.385960278, at: {t: 0.225}}
  - {rho1: 0.563824666, rho2: 2.374507002, at: {t: 0.25}}
  - {rho1: 0.828375773, rho2: 2.782318290, at: {t: 0.275}}
  - {rho1: 1.144290770, rho2: 1.485872503, at: {t: 0.3}}
