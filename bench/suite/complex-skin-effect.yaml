title: Skin effect in a copper plate at 1 kHz
domain:
  x: [0, 0.01]
constants:
  omega: 2*pi*1000
  mu: 4e-7*pi
  sigma: 5.8e7
  kappa: sqrt(i*omega*mu*sigma)
unknowns:
  H: {complex: true}
equations:
  - H_xx = i*omega*mu*sigma*H
conditions:
  x = 0: H_x = 0
  x = 0.01: H = 800
reference:
  H: 800*cosh(kappa*x)/cosh(kappa*0.01)
