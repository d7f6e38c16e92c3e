title: A pantograph equation, whose delay grows with time
domain:
  t: [0, 8]
unknowns: [u]
equations:
  - u_t = 1 - 2*u(t=t/2)^2
conditions:
  t = 0: u = 0
reference:
  u: sin(t)
