title: Pulsating blood flow in an artery (Womersley), as a complex amplitude in SI units
domain: {r: [0, R]}
constants: {R: 0.01, rho: 1060, mu: 3.5e-3, omega: 2*pi*1.2, G: 1000, k: sqrt(i*omega*rho/mu)}
unknowns:
  w: {complex: true}
equations:
  - i*omega*rho*w = G + mu*(w'' + w'/r)
conditions:
  r = 0: w' = 0
  r = R: w = 0
define:
  I0(z): integral(exp(z*cos(s)), s, 0, pi)/pi
  flow: abs(integral(2*pi*r*w))
outputs: [flow]
reference:
  w: G/(i*omega*rho)*(1 - I0(k*r)/I0(k*R))
