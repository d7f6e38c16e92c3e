title: Heat flow with one end tied to the mean temperature
domain:
  x: [0, 1]
  t: [0, 1]
unknowns: [u]
equations:
  - u_t = u_xx/4
conditions:
  t = 0: u = cos(2*x)
  x = 0: u_x = 0
  x = 1: u = 2/tan(2)*average(u)
reference:
  u: exp(-t)*cos(2*x)
