title: Logistic growth, followed long after it saturates
domain:
  t: [0, 120]
unknowns: [u]
equations:
  - u_t = 0.8*u*(1 - u)
conditions:
  t = 0: u = 0.02
reference:
  u: 1/(1 + 49*exp(-0.8*t))
