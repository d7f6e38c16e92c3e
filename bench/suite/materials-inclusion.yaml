title: A round inclusion that conducts a hundred times better than its surroundings
domain:
  x: [-1, 1]
  y: [-1, 1]
constants:
  K: 100
  a: 0.4
define:
  r2: x^2 + y^2
  outside: x*(1 + (1 - K)/(1 + K)*a^2/r2)
unknowns: [u]
equations:
  - div(if(r2 < a^2, K, 1)*grad(u)) = 0
conditions:
  boundary: u = outside
reference:
  u: if(r2 < a^2, 2*x/(1 + K), outside)
