title: Black-Scholes price of a call, back from its value shortly before expiry
domain:
  S: [40, 200]
  t: [0, 1]
constants:
  K: 100
  r: 0.05
  sigma: 0.25
  expiry: 1.05
unknowns: [V]
define:
  N(z): (1 + erf(z/sqrt(2)))/2
  d1(tau): (log(S/K) + (r + sigma^2/2)*tau)/(sigma*sqrt(tau))
  call(tau): S*N(d1(tau)) - K*exp(-r*tau)*N(d1(tau) - sigma*sqrt(tau))
equations:
  - V_t + sigma^2*S^2*V_SS/2 + r*S*V_S - r*V = 0
conditions:
  t = 1: V = call(expiry - 1)
  boundary: V = call(expiry - t)
reference:
  V: call(expiry - t)
