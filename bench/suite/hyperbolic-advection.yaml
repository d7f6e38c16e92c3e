title: Fast advection around a ring
domain:
  x: {range: [0, 2*pi], periodic: true}
  t: [0, 1]
constants:
  beta: 30
unknowns: [u]
equations:
  - u_t + beta*u_x = 0
conditions:
  t = 0: u = exp(sin(x))
reference:
  u: exp(sin(x - beta*t))
