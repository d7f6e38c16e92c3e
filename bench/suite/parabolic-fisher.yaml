title: Fisher-KPP invasion front of Ablowitz and Zeppetella
domain:
  x: [-10, 15]
  t: [0, 1.5]
constants:
  r: 6
unknowns:
  u: {min: 0, max: 1}
define:
  front: 1/(1 + exp(sqrt(r/6)*x - 5*r*t/6))^2
equations:
  - u_t = u_xx + r*u*(1 - u)
conditions:
  t = 0 or boundary: u = front
reference:
  u: front
