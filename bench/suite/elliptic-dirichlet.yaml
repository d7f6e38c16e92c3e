title: Laplace equation on a square with one heated side
domain:
  x: [0, 1]
  y: [0, 1]
unknowns: [u]
equations:
  - u_xx + u_yy = 0
conditions:
  y = 1: u = sin(pi*x)
  elsewhere: u = 0
reference:
  u: sin(pi*x)*sinh(pi*y)/sinh(pi)
