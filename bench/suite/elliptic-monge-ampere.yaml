title: Convex solution of a Monge-Ampere equation
domain:
  x: [-1, 1]
  y: [-1, 1]
unknowns: [u]
define:
  r2: x^2 + y^2
equations:
  # The root of det(hess(u)) = f whose Laplacian is positive.
  - lap(u) = sqrt(u_xx^2 + u_yy^2 + 2*u_xy^2 + 2*(1 + r2)*exp(r2))
conditions:
  boundary: u = exp(r2/2)
reference:
  u: exp(r2/2)
