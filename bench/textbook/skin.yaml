title: Skin effect in a copper wire that carries 10 A at 100 kHz
domain:
  r: [0, a]
constants:
  a: 1e-3
  sigma: 5.8e7
  mu0: 4e-7*pi
  omega: 2*pi*1e5
  I: 10
unknowns:
  E: {complex: true}
define:
  k: sqrt(i*omega*mu0*sigma)
  Rratio: re(E(r=a))/I*sigma*pi*a^2
equations:
  - E_rr + E_r/r = i*omega*mu0*sigma*E
conditions:
  r = 0: E_r = 0
  r = a: E_r = i*omega*mu0*I/(2*pi*a)
outputs: [Rratio]
reference:
  E: I*k/(2*pi*a*sigma)*integral(exp(k*r*cos(s)), s, 0, pi)/integral(exp(k*a*cos(s))*cos(s), s, 0, pi)
