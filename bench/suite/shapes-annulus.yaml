title: Laplace equation in an annulus, with a value inside and a Robin condition outside
domain:
  x, y: rim - bore
shapes:
  rim: disk([0, 0], 2)
  bore: disk([0, 0], 0.5)
define:
  r2: x^2 + y^2
unknowns: [u]
equations:
  - lap(u) = 0
conditions:
  bore: u = log(0.25) + 16*x*y
  rim: dn(u) + 2*u = 1 + 2*log(4) + x*y/16
reference:
  u: log(r2) + x*y/r2^2
