title: Heat conduction through 6 mm of steel
domain:
  x: [0, L] # m
  t: [0, 1] # s
constants:
  L: 0.006
  rho: 7500 # kg/m^3
  cp: 480 # J/(kg K)
  k: 45 # W/(m K)
unknowns: [T]
equations:
  - rho*cp*T_t = k*T_xx
conditions:
  x = 0: T = 290
  x = L: T = 410
  t = 0: T = 290 + 20000*x + 350*sin(pi*x/L)
reference:
  T: 290 + 20000*x + 350*exp(-k/(rho*cp)*(pi/L)^2*t)*sin(pi*x/L)
