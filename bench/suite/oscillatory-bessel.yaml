title: Radial wave in an annulus, six wavelengths wide
domain:
  r: [1, 40]
constants:
  m: 2
unknowns: [R]
define:
  wave(s): besselj(2, s) + bessely(2, s)/2
equations:
  - r^2*R_rr + r*R_r + (r^2 - m^2)*R = 0
conditions:
  r = 1: R = wave(1)
  r = 40: R = wave(40)
reference:
  R: wave(r)
