title: A leaking tank whose inflow is a table
domain:
  t: [0, 4]
tables:
  g: tables-tank.csv
unknowns: [h]
define:
  ramp(s): if(s > 0, 2*s - 4*(1 - exp(-s/2)), 0)
equations:
  - h_t = g(t) - h/2
conditions:
  t = 0: h = 0
reference:
  h: 20*(1 - exp(-t/2)) + 4*ramp(t) - 6*ramp(t - 1) + 6*ramp(t - 2.5)
