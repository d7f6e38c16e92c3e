# Conjugate heat transfer in three dimensions: a thick glass tube whose outside grows warmer along its length,
# with a laminar flow of water within. The inlet has the fully developed profile, so the same flux enters everywhere.
#
# Source:   the Graetz problem with a uniform flux, for which the Nusselt number is 48/11
# Command:  gridless solve examples/conjugate-heat.yaml
# Expected: a relative L2 error below 1e-3
title: Conjugate heat transfer in a tube
domain:
  x, y, z: tube
shapes:
  tube: cylinder([0, 0, 0], [0, 0, L], outer)
  fluid: cylinder([0, 0, 0], [0, 0, L], inner)
  solid: tube - fluid
constants:
  L: 0.05
  inner: 0.004
  outer: 0.008
  ks: 1.1
  kf: 0.6
  capacity: 4.2e6
  speed: 0.002
  flux: 5000
  rise: 2*flux/(capacity*speed*inner)
unknowns:
  Ts: {in: solid}
  Tf: {in: fluid}
define:
  s: (x^2 + y^2)/inner^2
  wall: 320 + rise*z
  developedSolid: wall + flux*inner/(2*ks)*log(s)
  developedFluid: wall - flux*inner/kf*(3/4 - s + s^2/4)
equations:
  in solid: lap(Ts) = 0
  in fluid: capacity*2*speed*(1 - s)*Tf_z = kf*lap(Tf)
conditions:
  z = 0: [Ts = developedSolid, Tf = developedFluid]
  z = L: [Ts_z = rise, Tf_z = rise]
  elsewhere: Ts = wall + flux*inner/ks*log(outer/inner)
  between solid and fluid: [Ts = Tf, ks*dn(Ts) = kf*dn(Tf)]
reference:
  Ts: developedSolid
  Tf: developedFluid
