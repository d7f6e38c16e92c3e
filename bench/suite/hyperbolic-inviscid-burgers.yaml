title: Inviscid Burgers ramp that steepens, and would break at t = 0.5
domain:
  x: [-2, 2]
  t: [0, 0.4]
unknowns: [u > 0]
equations:
  - u_t + u*u_x = 0
conditions:
  t = 0: u = sqrt(1 + x^2) - x
  # The flow leaves through x = 2, which takes no condition.
  x = -2: u = 1/(sqrt(5 - 2*t) - 2)
reference:
  u: 1/(x + sqrt(x^2 + 1 - 2*t))
