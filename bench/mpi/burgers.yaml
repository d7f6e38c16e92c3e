title: Burgers' equation on many points
domain:
  x: [-1, 1]
  t: [0, 1]
unknowns: [u]
equations:
  - u_t + u*u_x = 0.01/pi*u_xx
conditions:
  t = 0: u = -sin(pi*x)
  boundary: u = 0
network: {activation: tanh, fourier: off}
train:
  precision: float64
