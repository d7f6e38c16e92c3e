title: Lame's thick-walled steel cylinder under internal pressure, in plane strain
constants: {a: 0.05, b: 0.1, p: 100e6, E: 210e9, nu: 0.3, mu: E/(2*(1 + nu)), lambda: E*nu/((1 + nu)*(1 - 2*nu))}
shapes:
  outer: disk([0, 0], b)
  bore: disk([0, 0], a)
domain:
  x, y: (outer - bore)*box([0, 0], [b, b])
unknowns: [u, v]
define:
  strain: (grad(vec(u, v)) + transpose(grad(vec(u, v))))/2
  stress: lambda*trace(strain)*eye(2) + 2*mu*strain
  syy: stress[2][2]
  hoop: syy(x=a, y=0)
  radial: (1 + nu)*p*a^2/(E*(b^2 - a^2))*(1 - 2*nu + b^2/(x^2 + y^2))
equations:
  - div(stress) = 0
conditions:
  bore: dot(stress, normal) = -p*normal
  outer: dot(stress, normal) = 0
  x = 0: [u = 0, "stress[1][2] = 0"]
  y = 0: [v = 0, "stress[1][2] = 0"]
outputs: [hoop]   # p*(b^2 + a^2)/(b^2 - a^2)
reference: {u: radial*x, v: radial*y}
