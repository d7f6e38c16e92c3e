title: A rod whose conductivity is a series with uncertain terms
domain:
  x: [0, 1]
parameters:
  a: {range: [-1, 1], dim: {{.}}}
define:
  k: exp(0{{range $i := .}} + a{{next $i}}*cos({{next $i}}*pi*x)/(2*{{next $i}}^2){{end}})
unknowns: [u]
equations:
  - dx(k*u_x) = -1
conditions:
  boundary: u = 0
