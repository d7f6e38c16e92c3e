title: A Kirchhoff membrane, whose tension grows with its stretching
domain:
  x: [0, 1]
  y: [0, 1]
unknowns: [u]
equations:
  - -(1 + integral(u_x^2 + u_y^2))*lap(u) = (1 + pi^2/2)*2*pi^2*sin(pi*x)*sin(pi*y)
conditions:
  boundary: u = 0
reference:
  u: sin(pi*x)*sin(pi*y)
