title: Solitary wave of the good Boussinesq equation
domain:
  x: [-15, 20]
  t: [0, 8]
constants:
  c: 0.6
unknowns: [u]
define:
  wave: 3*(1 - c^2)/2*sech(sqrt(1 - c^2)/2*(x - c*t))^2
equations:
  - u_tt = u_xx - u_xxxx - diff(u^2, x, 2)
conditions:
  t = 0: [u = wave, u_t = dt(wave)]
  boundary: [u = wave, u_x = dx(wave)]
reference:
  u: wave
