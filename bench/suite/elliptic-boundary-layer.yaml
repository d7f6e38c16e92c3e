title: Convection and diffusion with a boundary layer at Peclet number 1000
domain:
  x: [0, 1]
constants:
  eps: 1e-3
unknowns: [u]
equations:
  - u_x = eps*u_xx + 1
conditions:
  boundary: u = 0
reference:
  u: x - (exp((x - 1)/eps) - exp(-1/eps))/(1 - exp(-1/eps))
