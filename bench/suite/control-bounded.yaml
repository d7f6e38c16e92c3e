title: Optimal control that stays at its bound for half of the time
domain:
  t: [0, 2]
unknowns: [y, 0 <= q <= 1]
define:
  multiplier1: 2 - t # for the test of the closed form
minimize: integral(q^2/2 - y, over=t)
equations:
  - y_t = q
conditions:
  t = 0: y = 0
reference:
  y: if(t < 1, t, 1.5 - (2 - t)^2/2)
  q: min(1, 2 - t)
