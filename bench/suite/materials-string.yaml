title: A pulse on a string that meets a heavier one
domain:
  x: [-3, 2]
  t: [0, 2.5]
define:
  pulse(s): exp(-3*(s + 1.2)^2)
  exact: if(x < 0, pulse(x - t) - pulse(-x - t)/3, 2*pulse(2*x - t)/3)
unknowns: [u]
equations:
  in x < 0: u_tt = u_xx
  in x > 0: 4*u_tt = u_xx
conditions:
  t = 0: [u = exact, u_t = dt(exact)]
  boundary: u = exact
reference:
  u: exact
