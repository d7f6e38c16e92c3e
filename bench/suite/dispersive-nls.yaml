title: Moving soliton of the nonlinear Schrödinger equation, in real and imaginary parts
domain:
  x: [-8, 8]
  t: [0, 3]
constants:
  c: 2
unknowns: [u, v]
define:
  density: u^2 + v^2
  envelope: sech(x + 3 - c*t)
  phase: c*x + (1 - c^2)*t/2
equations:
  real: -v_t + u_xx/2 + density*u = 0
  imaginary: u_t + v_xx/2 + density*v = 0
conditions:
  t = 0 or boundary:
    - u = envelope*cos(phase)
    - v = envelope*sin(phase)
reference:
  u: envelope*cos(phase)
  v: envelope*sin(phase)
