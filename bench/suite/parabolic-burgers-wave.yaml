title: Travelling viscous shock of the Burgers equation
domain:
  x: [-1, 1]
  t: [0, 2]
constants:
  nu: 0.005
  left: 1
  right: 0
  speed: (left + right)/2
unknowns: [u]
define:
  shock(s): speed - (left - right)/2*tanh((left - right)*(s + 0.5)/(4*nu))
equations:
  - u_t + dx(u^2/2) = nu*u_xx
conditions:
  t = 0: u = shock(x)
  x = -1: u = left
  x = 1: u = right
reference:
  u: shock(x - speed*t)
