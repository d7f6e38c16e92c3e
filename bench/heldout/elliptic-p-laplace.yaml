title: Potential of the p-Laplacian with p = 4, beside its source
domain:
  x: [0.05, 1]
  y: [-0.4, 1]
unknowns: [u]
equations:
  - div((u_x^2 + u_y^2)*grad(u)) = 0
conditions:
  boundary: u = (x^2 + y^2)^(1/3)
reference:
  u: (x^2 + y^2)^(1/3)
