title: Melting of ice from a warm wall (Stefan), with the front mapped to z = 1
domain:
  z: [0, 1]
  t: [60, 3600]
constants: {k: 0.6, rho: 1000, c: 4200, L: 334e3, Tw: 20, alpha: k/(rho*c), lambda: 0.341024832}
# lambda*exp(lambda^2)*erf(lambda) = c*Tw/(L*sqrt(pi))
unknowns:
  T: {}
  s: {of: [t], min: 0}
define:
  profile: Tw*(1 - erf(lambda*z)/erf(lambda))
  front: 2*lambda*sqrt(alpha*t)
  melted: s(t=3600)
equations:
  - T_t = alpha*T_zz/s^2 + z*s_t/s*T_z
conditions:
  t = 60: [T = profile, s = front]
  z = 0: T = Tw
  z = 1: [T = 0, rho*L*s_t = -k*T_z/s]
outputs: [melted]
reference: {T: profile, s: front}
