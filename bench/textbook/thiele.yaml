title: A first-order reaction in a spherical catalyst pellet (Thiele)
domain:
  r: [0, R]
constants: {R: 3e-3, De: 1e-8, k: 0.5, Cs: 40, phi: R*sqrt(k/De)}
unknowns: [C]
equations:
  - De/r^2*dr(r^2*C_r) = k*C
conditions:
  r = R: C = Cs
define:
  eta: 3*De*C_r(r=R)/(R*k*Cs)
  exact: 3/phi^2*(phi/tanh(phi) - 1)
outputs: [eta, exact]
reference:
  C: Cs*R/r*sinh(phi*r/R)/sinh(phi)
