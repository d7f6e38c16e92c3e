title: Timoshenko and Goodier's cantilever in plane stress
domain:
  x: [0, L]
  y: [-D/2, D/2]
constants: {L: 2, D: 0.2, E: 210e9, nu: 0.3, P: 1e5, I: D^3/12}
unknowns: [u, v]
define:
  sxx: E/(1 - nu^2)*(u_x + nu*v_y)
  syy: E/(1 - nu^2)*(v_y + nu*u_x)
  sxy: E/(2*(1 + nu))*(u_y + v_x)
  ue: -P*y/(6*E*I)*((6*L - 3*x)*x + (2 + nu)*(y^2 - D^2/4))
  ve: P/(6*E*I)*(3*nu*y^2*(L - x) + (4 + 5*nu)*D^2*x/4 + (3*L - x)*x^2)
  tip: v(x=L, y=0)
equations:
  - dx(sxx) + dy(sxy) = 0
  - dx(sxy) + dy(syy) = 0
conditions:
  x = 0: [u = ue, v = ve]
  x = L: [sxx = 0, sxy = P/(2*I)*(D^2/4 - y^2)]
  y = -D/2 or y = D/2: [syy = 0, sxy = 0]
outputs: [tip]
reference: {u: ue, v: ve}
