title: Free convection on a vertical plate (Ostrach), Pr = 0.72
domain:
  eta: [0, 12]
constants:
  Pr: 0.72
unknowns:
  f: {guess: 0.5*(1 - exp(-eta))^2}
  theta: {guess: exp(-eta)}
equations:
  - f''' + 3*f*f'' - 2*f'^2 + theta = 0
  - theta'' + 3*Pr*f*theta' = 0
conditions:
  eta = 0: [f = 0, f' = 0, theta = 1]
  eta = 12: [f' = 0, theta = 0]
outputs: ["f''(eta=0)", "-theta'(eta=0)"]   # tabulated: 0.6760, 0.5046
reference:
  - {f: 0.59886, at: {eta: 12}}
