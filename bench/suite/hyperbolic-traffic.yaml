title: Queue of cars that dissolves when the light turns green
domain:
  x: [-1, 1]
  t: [0, 1]
unknowns: [rho]
equations:
  - rho_t + dx(rho*(1 - rho)) = 0
conditions:
  t = 0: rho = if(x < 0, 0.9, 0.1)
  x = -1: rho = 0.9
  x = 1: rho = 0.1
reference:
  rho: if(x < -0.8*t, 0.9, if(x < 0.8*t, (1 - x/t)/2, 0.1))
