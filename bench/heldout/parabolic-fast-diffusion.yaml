title: Logarithmic diffusion, which empties a bump in finite time
domain:
  x: [-3, 3]
  t: [0, 1]
unknowns: [u > 0]
define:
  bump: 2*(1.1 - t)*sech(x)^2
equations:
  - u_t = dx(u_x/u)
conditions:
  t = 0 or boundary: u = bump
reference:
  u: bump
