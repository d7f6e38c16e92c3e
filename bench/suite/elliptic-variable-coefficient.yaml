title: Darcy flow through a permeability that varies by a factor of 55
domain:
  x: [0, 1]
  y: [0, 1]
unknowns: [h]
define:
  k: exp(2*sin(2*pi*x)*cos(pi*y))
  manufactured: 1 - x + sin(pi*x)*cos(2*pi*y)/4
  recharge: -div(k*grad(manufactured))
equations:
  darcy: -div(k*grad(h)) = recharge
conditions:
  x = 0: h = 1
  x = 1: h = 0
  y = 0 or y = 1: k*dn(h) = 0
reference:
  h: manufactured
