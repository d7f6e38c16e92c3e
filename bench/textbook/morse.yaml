title: Vibrational levels of HCl in a Morse potential, in SI units
domain:
  r: [0.6e-10, 3e-10]
constants:
  hbar: 1.054571817e-34
  m: 1.6267e-27
  De: 7.41e-19
  a: 1.87e10
  re: 1.275e-10
  w: a*sqrt(2*De/m)
unknowns: [psi]
eigen: {value: E, modes: 4}
equations:
  - -hbar^2/(2*m)*psi'' + De*(1 - exp(-a*(r - re)))^2*psi = E*psi
conditions:
  boundary: psi = 0
reference:
  E: hbar*w*(mode - 1/2) - (hbar*w*(mode - 1/2))^2/(4*De)
