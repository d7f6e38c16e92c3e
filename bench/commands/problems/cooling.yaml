title: The diffusivity and the loss of a wire, from noisy temperatures
domain:
  x: [0, 1]
  t: [0, 1]
unknowns: [u]
fit:
  D: {guess: 0.2, min: 0}
  loss: 0.1
equations:
  - u_t = D*u_xx - loss*u
conditions:
  boundary: u = 0
data: cooling-{{.}}.csv
