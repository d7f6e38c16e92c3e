title: A heated pellet in a cladding, with an unknown for each
domain:
  x, y, z: pellet + cladding
shapes:
  pellet: ball([0, 0, 0], 0.6)
  cladding: ball([0, 0, 0], 1) - pellet
define:
  r2: x^2 + y^2 + z^2
unknowns:
  Tp: {in: pellet}
  Tc: {in: cladding}
equations:
  in pellet: 2*lap(Tp) + 300 = 0
  in cladding: lap(Tc) = 0
conditions:
  boundary: Tc = 500
  between pellet and cladding: [Tp = Tc, 2*dn(Tp) = 10*dn(Tc)]
reference:
  Tp: 501.44 + 25*(0.36 - r2)
  Tc: 500 + 2.16*(1/sqrt(r2) - 1)
