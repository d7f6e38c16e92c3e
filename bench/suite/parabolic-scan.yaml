title: Heat equation over two decades of diffusivity and a range of loss rates
domain:
  x: [0, 1]
  t: [0, 1]
parameters:
  kappa: {range: [0.005, 0.5], log: true}
  loss: [0, 2]
unknowns: [u]
equations:
  - u_t = kappa*u_xx - loss*u
conditions:
  t = 0: u = sin(pi*x) + sin(3*pi*x)/2
  boundary: u = 0
reference:
  u: exp(-loss*t)*(exp(-kappa*pi^2*t)*sin(pi*x) + exp(-9*kappa*pi^2*t)*sin(3*pi*x)/2)
