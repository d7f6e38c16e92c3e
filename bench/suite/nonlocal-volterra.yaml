title: An oscillator whose spring is the integral of its past
domain:
  t: [0, 10]
unknowns: [u]
equations:
  - u_t + 0.5*u + 4*integral(exp(-0.5*(t - s))*u(t=s), s, 0, t) = 0
conditions:
  t = 0: u = 1
reference:
  u: exp(-0.5*t)*cos(2*t)
