title: Modes of a string whose density falls along it
domain:
  x: [1, exp(1)]
unknowns: [u]
eigen: {value: omega, modes: 3}
define:
  k: mode*pi
equations:
  - u_xx + omega^2*u/x^2 = 0
conditions:
  boundary: u = 0
reference:
  u: 2*sqrt((1 + k^2)/(k^2*(exp(2) - 1)))*sqrt(x)*sin(k*log(x))
  omega: sqrt(k^2 + 1/4)
