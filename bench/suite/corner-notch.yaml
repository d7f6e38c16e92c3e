title: Antiplane shear of a disk with a sharp, free notch
domain:
  x, y: rim - notch
shapes:
  rim: disk([0, 0], 1)
  notch: polygon([0, 0], [-2, 2*tan(pi - half)], [-2, -2*tan(pi - half)])
constants:
  half: 0.97*pi # the material spans twice this angle
unknowns: [w]
define:
  mode(k): (x^2 + y^2)^(k*pi/(4*half))*sin(k*pi*atan2(y, x)/(2*half) + (k - 1)*pi/2)
  exact: mode(1) + 0.4*mode(2)
equations:
  - lap(w) = 0
conditions:
  notch: dn(w) = 0
  rim: w = exact
reference:
  w: exact
