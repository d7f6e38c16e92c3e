title: The same wire, in a model that lacks its loss
domain:
  x: [0, 1]
  t: [0, 1]
unknowns: [u]
equations:
  - u_t = 0.05*u_xx
data: cooling-{{.}}.csv
