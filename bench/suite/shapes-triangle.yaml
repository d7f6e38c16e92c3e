title: Torsion of a bar whose section is an equilateral triangle
domain:
  x, y: polygon([-1, -sqrt(3)], [2, 0], [-1, sqrt(3)])
unknowns: [phi]
equations:
  - lap(phi) = -2
conditions:
  boundary: phi = 0
reference:
  phi: (x + 1)*((x - 2)^2 - 3*y^2)/6
