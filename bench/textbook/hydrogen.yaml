title: The s states of the hydrogen atom, in atomic units
domain:
  r: [0, 60]
unknowns: [R]
eigen: {value: E, modes: 3}
equations:
  - -(R_rr + 2/r*R_r)/2 - R/r = E*R
conditions:
  r = 60: R = 0
define:
  radius: integral(r^3*R^2)/integral(r^2*R^2)
outputs: [radius]   # 1.5*mode^2
reference:
  E: -1/(2*mode^2)
  R: sqrt(2)*exp(-r/mode)*if(mode = 1, 1, if(mode = 2, 1 - r/2, 1 - 2*r/3 + 2*r^2/27))
