title: A diffusivity from one reading, guessed 30 times too high
domain:
  x: [0, L]
  t: [0, 20]
constants:
  L: 2e-4
  rate: 3.2e-10*(pi/L)^2
unknowns: [c]
fit:
  D: {guess: 1e-8, min: 0}
equations:
  - c_t = D*c_xx
conditions:
  boundary: c = 0
  t = 0: c = 5*sin(pi*x/L)
  t = 10 and x = L/2: c = 5*exp(-10*rate)
reference:
  c: 5*exp(-rate*t)*sin(pi*x/L)
  D: 3.2e-10
