title: A stiff fibre in an elastic matrix that is stretched all round
domain:
  x, y: disk([0, 0], 1)
define:
  r2: x^2 + y^2
  lambda: if(r2 < 0.25, 6, 1)
  mu: if(r2 < 0.25, 4, 1)
  d: vec(u, v)
  stress: lambda*div(d)*eye(2) + mu*(grad(d) + transpose(grad(d)))
  stretch: if(r2 < 0.25, 3, 11 - 2/r2)/900
unknowns: [u, v]
equations:
  - div(stress) = 0
conditions:
  boundary: d = vec(x, y)/100
reference:
  u: x*stretch
  v: y*stretch
