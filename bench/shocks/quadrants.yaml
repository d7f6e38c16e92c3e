# Burgers' equation from four constant quadrants: three shocks and a rarefaction meet.
# The exact solution gives the values on the boundary.
title: A Riemann problem in two dimensions
domain:
  x: [-0.5, 0.5]
  y: [-0.5, 0.5]
  t: [0, 0.5]
unknowns: [u]
define:
  west: if(y > 3*t/20, -0.2, 0.5)
  east: if(y > -t/10, -1, 0.8)
  north: if(x < -3*t/5, -0.2, -1)
  south: if(x <= t/2, 0.5, if(x < 4*t/5, x/t, 0.8))
  shock: if(x < -t/4, -8*x/7 - 15*t/28, if(x <= t/2, x/6 - 5*t/24, x - 5*(x + t)^2/(18*t)))
equations:
  - u_t + dx(u^2/2) + dy(u^2/2) = 0
conditions:
  t = 0: u = if(x < 0, if(y > 0, -0.2, 0.5), if(y > 0, -1, 0.8))
  x = -0.5: u = west
  x = 0.5: u = east
  y = -0.5: u = south
  y = 0.5: u = north
reference:
  - u: if(x < -3*t/5, west, if(x >= 4*t/5, east, if(y > shock, -1, south)))
    at: {t: 0.5}
train:
  tolerance: 1e-2
  seconds: 180
