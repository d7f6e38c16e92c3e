title: Cooling of the oceanic lithosphere from 1 to 100 million years
domain:
  z: [0, 2e5] # m
  t: [Myr, 100*Myr] # s
constants:
  Myr: 3.15576e13
  rho: 3300 # kg/m^3
  cp: 1200 # J/(kg K)
  k: 3.3 # W/(m K)
  seabed: 275 # K
  mantle: 1600 # K
unknowns: [T]
define:
  halfspace: seabed + (mantle - seabed)*erf(z/(2*sqrt(k/(rho*cp)*t)))
equations:
  - rho*cp*T_t = dz(k*T_z)
conditions:
  t = Myr: T = halfspace
  z = 0: T = seabed
  z = 2e5: T = halfspace
reference:
  T: halfspace
