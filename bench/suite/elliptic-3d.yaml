title: Potential in a cube beside a point charge
domain:
  x: [0, 1]
  y: [0, 1]
  z: [0, 1]
constants:
  charge: [1.3, 0.4, 0.6]
unknowns: [phi]
define:
  coulomb: 1/(4*pi*norm(vec(x, y, z) - charge))
equations:
  - lap(phi) = 0
conditions:
  boundary: phi = coulomb
reference:
  phi: coulomb
