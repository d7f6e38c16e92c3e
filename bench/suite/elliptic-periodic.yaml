title: Screened Poisson equation on a ring, where the slope must match too
domain:
  x: {range: [0, 3], periodic: true}
unknowns: [u]
equations:
  - -u_xx + u = (1 + 4*pi^2/9)*cos(2*pi*x/3) + 0.5*(1 + 16*pi^2/9)*sin(4*pi*x/3)
reference:
  u: cos(2*pi*x/3) + 0.5*sin(4*pi*x/3)
