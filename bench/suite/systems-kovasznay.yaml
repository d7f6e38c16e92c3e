title: Kovasznay flow behind a grid
domain:
  x: [-0.5, 1]
  y: [-0.5, 1.5]
constants:
  Re: 40
  lambda: Re/2 - sqrt(Re^2/4 + 4*pi^2)
unknowns: [u, v, p]
define:
  U: 1 - exp(lambda*x)*cos(2*pi*y)
  V: lambda/(2*pi)*exp(lambda*x)*sin(2*pi*y)
equations:
  x-momentum: u*u_x + v*u_y = -p_x + lap(u)/Re
  y-momentum: u*v_x + v*v_y = -p_y + lap(v)/Re
  continuity: u_x + v_y = 0
conditions:
  boundary: [u = U, v = V]
  x = 0 and y = 0: p = 0
reference:
  u: U
  v: V
  p: (1 - exp(2*lambda*x))/2
