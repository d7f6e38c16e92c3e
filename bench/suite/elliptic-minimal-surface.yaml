title: Scherk's minimal surface
domain:
  x: [-1.3, 1.3]
  y: [-1.3, 1.3]
unknowns: [u]
equations:
  - div(grad(u)/sqrt(1 + u_x^2 + u_y^2)) = 0
conditions:
  boundary: u = log(cos(y)/cos(x))
reference:
  u: log(cos(y)/cos(x))
