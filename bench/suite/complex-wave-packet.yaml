title: A free quantum wave packet, which moves and spreads
domain:
  x: [-5, 5]
  t: [0, 1.5]
constants:
  k: 2
unknowns:
  psi: {complex: true}
define:
  packet: exp(-(x + 1.5 - k*t)^2/(2*(1 + i*t)) + i*k*(x - k*t/2))/sqrt(1 + i*t)
equations:
  - i*psi_t = -psi_xx/2
conditions:
  t = 0 or boundary: psi = packet
reference:
  psi: packet
