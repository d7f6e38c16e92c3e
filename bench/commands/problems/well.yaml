title: A particle in a tilted double well
domain:
  x: [-3, 3]
unknowns: [psi]
eigen: {value: E, modes: {{.}}}
equations:
  - E*psi = -psi_xx + ((x^2 - 2)^2 + x)*psi
conditions:
  boundary: psi = 0
