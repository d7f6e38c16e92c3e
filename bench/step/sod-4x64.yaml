title: An Adam step on the Sod shock tube
domain:
  x: [-1, 1]
  t: [0, 0.2]
constants:
  gamma: 5/3
  tau: 0.005
unknowns: [rho, u, p]
define:
  E: p/(gamma - 1) + rho*u^2/2
  stress: tau*rho*u_x
equations:
  mass: rho_t + dx(rho*u) = 0
  momentum: dt(rho*u) + dx(rho*u^2 + p - stress) = 0
  energy: dt(E) + dx(u*(E + p - stress)) = 0
conditions:
  t = 0 or boundary:
    - rho = if(x < 0, 1, 0.125)
    - u = 0
    - p = if(x < 0, 1, 0.1)
network: {layers: 4, width: 64, activation: tanh, init: xavier, fourier: off}
train:
  points: 5000
  sampling: uniform
  weights: equal
  conditions: penalty
  precision: float32
  stages:
    - {optimizer: adam, steps: 100, rate: 1e-4}
