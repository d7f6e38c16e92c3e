# From PINNacle: a nonlinear source that switches the pattern on and off twelve times.
# reference: pinnacle_heat_longtime.csv
title: Long-time heat equation
domain: {x: [0, 1], y: [0, 1], t: [0, 100]}
unknowns: [u]
equations:
  - u_t = 0.001*lap(u) + 5*sin(u^2)*(1 + 2*sin(pi*t/4))*sin(4*pi*x)*sin(2*pi*y)
conditions:
  t = 0: u = sin(4*pi*x)*sin(3*pi*y)
  boundary: u = 0
train: {tolerance: 0.1, seconds: 1800}
