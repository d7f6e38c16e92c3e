title: An Adam step on Poisson's equation in 10 dimensions
domain:
  x: {range: [-1, 1], dim: 10}
unknowns: [u]
equations:
  - lap(u) = 1
conditions:
  boundary: u = 0
network: {layers: 4, width: 64, activation: tanh, init: xavier, fourier: off}
train:
  points: 2000
  sampling: uniform
  weights: equal
  conditions: penalty
  precision: float32
  stages:
    - {optimizer: adam, steps: 100, rate: 1e-4}
