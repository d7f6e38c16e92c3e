title: A sound pulse in water meets a bed of sand
domain:
  x: [-3, 3]
  t: [0, 2e-3]
constants:
  c1: 1500
  c2: 1800
  rho1: 1000
  rho2: 2000
  R: (rho2*c2 - rho1*c1)/(rho2*c2 + rho1*c1)
unknowns: [p]
define:
  c: if(x < 0, c1, c2)
  rho: if(x < 0, rho1, rho2)
  f(s): 1000*exp(-((s + 1.5)/0.3)^2)
equations:
  - p_tt/(rho*c^2) = dx(p_x/rho)
conditions:
  t = 0: [p = f(x), p_t = -c1*dx(f(x))]
  x = -3: p_t - c1*p_x = 0
  x = 3: p_t + c2*p_x = 0
reference:
  p: if(x < 0, f(x - c1*t) + R*f(-x - c1*t), (1 + R)*f(c1/c2*x - c1*t))
