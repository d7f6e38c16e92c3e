title: Solitary wave of the Benjamin-Bona-Mahony equation
domain:
  x: [-20, 40]
  t: [0, 15]
constants:
  c: 0.5
  k: sqrt(c/(1 + c))/2
unknowns: [u]
define:
  wave: 3*c*sech(k*(x - (1 + c)*t))^2
equations:
  - u_t + u_x + u*u_x - u_xxt = 0
conditions:
  t = 0: u = 3*c*sech(k*x)^2
  boundary: u = wave
reference:
  u: wave
