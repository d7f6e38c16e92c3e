title: Oil pressure in a long journal bearing (Sommerfeld), over its eccentricity
domain:
  θ: {range: [0, 2*pi], periodic: true}
constants: {mu: 0.05, omega: 150, R: 0.025, c: 40e-6}
parameters:
  e: [0.1, 0.8]
unknowns: [p]
define:
  h: c*(1 + e*cos(θ))
  load: R*integral(p*sin(θ))
equations:
  - dθ(h^3*p') = 6*mu*omega*R^2*h'
conditions:
  θ = 0: p = 0
outputs: [load]
reference:
  p: 6*mu*omega*(R/c)^2*e*sin(θ)*(2 + e*cos(θ))/((2 + e^2)*(1 + e*cos(θ))^2)
