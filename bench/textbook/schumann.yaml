title: Hot air through a cold packed bed (Schumann)
domain:
  z: [0, 1]
  t: [0, 7200]
constants: {G: 0.5, cg: 1010, hv: 4000, Cs: 1.4e6, Tin: 400, T0: 300}
unknowns: [Tg, Ts]
equations:
  - G*cg*Tg_z = hv*(Ts - Tg)
  - Cs*Ts_t = hv*(Tg - Ts)
conditions:
  t = 0: Ts = T0
  z = 0: Tg = Tin
reference:   # Schumann's integral of a Bessel function
  - {Ts: 344.9979, at: {z: 0.5, t: 1440}}
  - {Ts: 366.8845, at: {z: 1, t: 3600}}
