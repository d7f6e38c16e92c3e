title: Sine-Gordon breather
domain:
  x: [-10, 10]
  t: [0, 12]
constants:
  ω: 0.6
  κ: sqrt(1 - ω^2)
unknowns: [φ]
define:
  breather: 4*atan(κ/ω*sin(ω*t)*sech(κ*x))
equations:
  - φ_tt - φ_xx + sin(φ) = 0
conditions:
  t = 0:
    - φ = 0
    - φ_t = 4*κ*sech(κ*x)
  boundary: φ = breather
reference:
  φ: breather
