title: A heated wall of three layers, with a contact resistance, in SI units
domain:
  x: [0, 0.3]
constants:
  q: 400
  resistance: 0.05
define:
  k: if(x < 0.02, 50, if(x < 0.2, 0.8, 0.04))
  outer: 270 + q*0.02/25
  flux: q*0.02
unknowns: [T]
equations:
  - dx(k*T_x) + if(x < 0.02, q, 0) = 0
conditions:
  x = 0: T_x = 0
  x = 0.3: -k*T_x = 25*(T - 270)
  between x < 0.02 and x > 0.02: T + resistance*k*dn(T) = T
reference:
  T: outer + flux*(min(0.3 - x, 0.1)/0.04 + min(max(0.2 - x, 0), 0.18)/0.8) + if(x < 0.02, flux*resistance + q*(0.02^2 - x^2)/100, 0)
