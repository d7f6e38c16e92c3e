title: Dirichlet, Neumann and Robin on a plate with a hole
domain:
  x, y: plate - hole
shapes:
  plate: box([-2, -1.5], [2, 1.5])
  hole: disk([0, 0], 0.5)
unknowns: [u]
define:
  flow(a, b): a*(1 + 0.25/(a^2 + b^2))
equations:
  - lap(u) = 0
conditions:
  x = -2: u = flow(-2, y)
  x = 2: u = flow(2, y)
  hole: dn(u) = 0
  elsewhere: dn(u) + u = flow(x, 1.5) - 0.75*x/(x^2 + 2.25)^2
reference:
  u: flow(x, y)
