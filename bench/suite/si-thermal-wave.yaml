title: Thermal wave of 10 mK at 1 kHz in a silicon wafer at 300 K
domain:
  x: [0, 5e-4] # m
  t: [0, 2e-3] # s
constants:
  alpha: 8.8e-5 # m^2/s
  omega: 2*pi*1000 # rad/s
  depth: sqrt(2*alpha/omega)
  T0: 300 # K
  swing: 0.01 # K
unknowns: [T > 0]
define:
  wave: T0 + swing*exp(-x/depth)*cos(omega*t - x/depth)
equations:
  - T_t = alpha*T_xx
conditions:
  t = 0: T = wave
  x = 0: T = T0 + swing*cos(omega*t)
  x = 5e-4: T = wave
reference:
  T: wave
