title: A steel ball quenched in oil, with a Biot number of 1 (Heisler)
domain: {r: [0, 0.025], t: [0, 60]}
constants: {k: 40, a: 1e-5, h: 1600}
unknowns: [T]
equations: [T_t = a/r^2*dr(r^2*T_r)]
conditions:
  t = 0: T = 900
  r = 0.025: -k*T_r = h*(T - 300)
reference:
  - {T: 300 + 600*4/pi*exp(-pi^2/4*0.96), at: {r: 0, t: 60}}
