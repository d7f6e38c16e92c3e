title: Two plane waves crossing a square three wavelengths wide
domain:
  x: [0, 1]
  y: [0, 1]
constants:
  k: 19.5 # midway between the resonances at pi*sqrt(37) and pi*sqrt(40)
unknowns: [u]
define:
  plane(angle): cos(k*(x*cos(angle) + y*sin(angle)))
  waves: plane(pi/6) + plane(2)/2
equations:
  - lap(u) + k^2*u = 0
conditions:
  boundary: u = waves
reference:
  u: waves
