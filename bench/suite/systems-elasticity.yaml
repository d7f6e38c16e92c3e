title: Timoshenko's cantilever in plane stress, sheared at its free end
domain:
  x: [0, L]
  y: [-H/2, H/2]
constants:
  L: 4
  H: 1
  P: 1
  E: 1000
  nu: 0.3
  I: H^3/12
  mu: E/(2*(1 + nu))
  lambda: E*nu/(1 - nu^2)
unknowns: [u, v]
define:
  displacement: vec(u, v)
  strain: (grad(displacement) + transpose(grad(displacement)))/2
  stress: 2*mu*strain + lambda*trace(strain)*eye(2)
  U: P*y/(6*E*I)*((6*L - 3*x)*x + (2 + nu)*(y^2 - H^2/4))
  V: -P/(6*E*I)*(3*nu*y^2*(L - x) + (4 + 5*nu)*H^2*x/4 + (3*L - x)*x^2)
equations:
  equilibrium: div(stress) = vec(0, 0)
conditions:
  x = 0: displacement = vec(U, V)
  x = L: dot(stress, normal) = vec(0, -P/(2*I)*(H^2/4 - y^2))
  elsewhere: dot(stress, normal) = vec(0, 0)
reference:
  u: U
  v: V
