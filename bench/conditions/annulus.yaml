title: Two values on a ring
domain:
  x, y: outer - inner
shapes:
  outer: disk([0, 0], 1)
  inner: disk([0, 0], 0.1)
unknowns: [u]
equations:
  - lap(u) = 0
conditions:
  outer: u = 0
  inner: u = 1
reference:
  u: log(x^2 + y^2)/log(0.01)
