title: A screened potential within a curve of five petals, given its normal derivative
domain:
  x, y: flower
shapes:
  flower: curve((1 + 0.25*cos(5*s))*[cos(s), sin(s)], s, 0, 2*pi)
define:
  known: exp(x)*sin(2*y)
unknowns: [u]
equations:
  - lap(u) - u = -4*known
conditions:
  flower: dn(u) = dn(known)
reference:
  u: known
