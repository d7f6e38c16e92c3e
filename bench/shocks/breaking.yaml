# A smooth wave breaks at t = 0.16, and its shock then travels.
title: Burgers' equation after the wave breaks
domain:
  x: {range: [0, 1], periodic: true}
  t: [0, 0.5]
unknowns: [u]
equations:
  - u_t + dx(u^2/2) = 0
conditions:
  t = 0: u = 0.5 + sin(2*pi*x)
train:
  tolerance: 1e-2
  seconds: 180
