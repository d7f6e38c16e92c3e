title: Subdiffusion of one mode
domain:
  x: [0, pi]
  t: [0, 1]
unknowns: [u]
equations:
  - caputo(u, t, 0.5) = u_xx
conditions:
  t = 0: u = sin(x)
  boundary: u = 0
reference:
  u: exp(t)*erfc(sqrt(t))*sin(x)
