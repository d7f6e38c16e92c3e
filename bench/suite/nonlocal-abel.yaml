title: Abel's equation of the second kind, with a weakly singular kernel
domain:
  t: [0, 1]
unknowns: [u]
equations:
  - u + integral(u(t=s)/sqrt(t - s), s, 0, t) = 1
reference:
  u: exp(pi*t)*erfc(sqrt(pi*t))
