title: An Adam step on Burgers' equation
domain:
  x: [-1, 1]
  t: [0, 1]
unknowns: [u]
equations:
  - u_t + u*u_x = 0.01/pi*u_xx
conditions:
  t = 0: u = -sin(pi*x)
  boundary: u = 0
network: {layers: 3, width: 20, activation: tanh, init: xavier, fourier: off}
train:
  points: 2540
  sampling: uniform
  weights: equal
  conditions: penalty
  precision: float32
  stages:
    - {optimizer: adam, steps: 100, rate: 1e-4}
