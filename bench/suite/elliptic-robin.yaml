title: Thick cooling fin with convection from its face and tip
domain:
  x: [0, L]
  y: [0, 1]
constants:
  L: 3
  mu: 1.2
  Bi: mu*tan(mu) # the Biot number whose first mode is cos(mu*y)
unknowns: [theta]
define:
  profile(s): cosh(mu*s) + Bi/mu*sinh(mu*s)
equations:
  - lap(theta) = 0
conditions:
  x = 0: theta = cos(mu*y)
  y = 0: dn(theta) = 0
  elsewhere: dn(theta) + Bi*theta = 0
reference:
  theta: cos(mu*y)*profile(L - x)/profile(L)
