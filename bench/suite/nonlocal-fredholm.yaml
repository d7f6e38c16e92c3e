title: A nonlinear Fredholm equation whose kernel has a kink
domain:
  x: [0, 1]
unknowns: [u]
equations:
  - u = integral(abs(x - s)*u(x=s)^2, s, 0, 1) + sin(pi*x) - (x^2 - x + 0.5)/2 + sin(pi*x)^2/(2*pi^2)
reference:
  u: sin(pi*x)
