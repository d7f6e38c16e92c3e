title: Barenblatt's mound, which spreads through a porous medium behind a sharp front
domain:
  x: [-6, 6]
  t: [1, 4]
unknowns: [u]
equations:
  - u_t = dx(2*u*u_x)
conditions:
  t = 1: u = max(0, 1 - x^2/12)
  boundary: u = 0
reference:
  u: max(0, 1 - x^2/(12*t^(2/3)))/t^(1/3)
