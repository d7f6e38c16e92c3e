# The table samples a parabola, which a cubic spline reproduces.
title: A wall whose conductivity is a table of its temperature
domain:
  x: [0, 0.05]
  t: [0, 60]
tables:
  k: {file: tables-conductivity.csv, interpolate: cubic}
unknowns: [T]
define:
  exact: 300 + 400*(1 - 0.8*exp(-t/25))*cos(25*x)^2
  heating: 3.6e6*exact_t - dx((50 - 0.04*(exact - 300) + 4e-5*(exact - 300)^2)*exact_x)
equations:
  - 3.6e6*T_t = dx(k(T)*T_x) + heating
conditions:
  x = 0: T_x = 0
  x = 0.05 or t = 0: T = exact
reference:
  T: exact
