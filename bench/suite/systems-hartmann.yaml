title: Hartmann flow of a liquid metal between insulating walls
domain:
  y: [-1, 1]
constants:
  Ha: 100
unknowns: [u, b]
equations:
  momentum: u_yy + Ha*b_y = -1
  induction: b_yy + Ha*u_y = 0
conditions:
  boundary: [u = 0, b = 0]
reference:
  u: (cosh(Ha) - cosh(Ha*y))/(Ha*sinh(Ha))
  b: (sinh(Ha*y)/sinh(Ha) - y)/Ha
