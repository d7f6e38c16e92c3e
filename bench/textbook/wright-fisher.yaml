title: Mean generations until a neutral allele is lost or fixed (Wright-Fisher diffusion)
domain: {p: [0, 1]}
constants: {N: 1000}
unknowns: [T]
equations:
  - p*(1 - p)/(4*N)*T'' = -1
conditions:
  boundary: T = 0
define:
  half: T(p=0.5)
outputs: [half]
reference:
  T: -4*N*(p*log(p) + (1 - p)*log(1 - p))
