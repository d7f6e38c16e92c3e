title: Air in a pipe with friction (Fanno)
# Tables: 4fL*/D = 5.2993 at M = 0.3 and 0.2081 at M = 0.7
domain:
  x: [0, L]
constants: {gamma: 1.4, Rg: 287, cp: 1004.5, D: 0.05, f: 0.02, L: (5.29925 - 0.20814)*D/f}
unknowns: [rho, u, p, T]
define:
  M: u/sqrt(gamma*Rg*T)
equations:
  - dx(rho*u) = 0
  - rho*u*u_x + p_x = -f/D*rho*u^2/2
  - cp*T_x + u*u_x = 0
  - p = rho*Rg*T
conditions:
  x = 0: [p = 2e5, T = 300, M = 0.3]
outputs: [M(x=L), p(x=L)]
reference:
  - {T: 300*(1 + 0.2*0.3^2)/(1 + 0.2*0.7^2), at: {x: L}}
