title: Front between the two stable states of the Nagumo equation
domain:
  x: [-10, 20]
  t: [0, 25]
constants:
  a: 0.2
  speed: (1 - 2*a)/sqrt(2)
unknowns: [u]
define:
  front: 1/(1 + exp((x - speed*t)/sqrt(2)))
equations:
  - u_t = u_xx + u*(1 - u)*(u - a)
conditions:
  t = 0 or boundary: u = front
reference:
  u: front
