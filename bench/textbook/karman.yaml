title: Von Karman's flow over a rotating disk
domain:
  z: [0, 20]
unknowns: [F, G, H]
equations:
  - 2*F + H' = 0
  - F'' = F^2 - G^2 + H*F'
  - G'' = 2*F*G + H*G'
conditions:
  z = 0: [F = 0, G = 1, H = 0]
  z = 20: [F = 0, G = 0]
outputs: [F'(z=0), G'(z=0), H(z=20)]   # tabulated: 0.510233, -0.615922, -0.884474
reference:
  - {H: -0.884474, at: {z: 20}}
