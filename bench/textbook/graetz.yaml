title: Water entering a hot tube (Graetz)
domain:
  r: [0, 0.005]
  z: [0, 2]
constants: {R: 0.005, U: 0.03, alpha: 1.5e-7, Tw: 353, T0: 293}
unknowns: [T]
define:
  w: 2*U*(1 - (r/R)^2)
  Tm: integral(w*T*r, over=r)/(U*R^2/2)
  Nu: 2*R*T_r(r=R)/(Tw - Tm)
equations:
  - w*T_z = alpha*(T_rr + T_r/r)
conditions:
  z = 0: T = T0
  r = R: T = Tw
outputs: [Tm(z=2), Nu(z=2)]   # from the series: 341.617, 3.658
reference:
  - {T: Tw - (Tw - T0)*(1.476435*exp(-0.2*2.704364^2) - 0.806124*exp(-0.2*6.679031^2)), at: {r: 0, z: 2}}
