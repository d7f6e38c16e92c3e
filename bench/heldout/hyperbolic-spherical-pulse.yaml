title: Spherical pulse that leaves through an absorbing boundary
domain:
  r: [1, 4]
  t: [0, 3]
unknowns: [u]
define:
  pulse: exp(-((r - t - 1.5)/0.3)^2)/r
equations:
  - u_tt = u_rr + 2/r*u_r
conditions:
  t = 0: [u = pulse, u_t = dt(pulse)]
  r = 1: u = pulse
  r = 4: u_t + u_r + u/r = 0
reference:
  u: pulse
