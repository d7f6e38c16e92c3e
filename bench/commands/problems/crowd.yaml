title: A population that competes with its neighbours
domain:
  x: [0, {{.}}]
unknowns: [u]
equations:
  - 0.3*u_xx + 1 + sin(2*x)/2 = u + u*integral(exp(-(x - s)^2)*u(x=s), s, 0, {{.}})
conditions:
  boundary: u_x = 0
