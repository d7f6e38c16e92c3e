title: The lowest states of a quantum oscillator
domain:
  x: [-9, 9]
unknowns: [psi]
eigen: {value: E, modes: 4}
define:
  hermite: if(mode = 1, 1, if(mode = 2, sqrt(2)*x, if(mode = 3, (2*x^2 - 1)/sqrt(2), (2*x^3 - 3*x)/sqrt(3))))
equations:
  - -psi_xx/2 + x^2/2*psi = E*psi
conditions:
  boundary: psi = 0
reference:
  psi: hermite*exp(-x^2/2)/pi^0.25
  E: mode - 1/2
