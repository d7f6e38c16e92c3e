title: A hanging chain of given length, by least potential energy
domain: {x: [-1, 1]}
unknowns: [y]
define:
  ds: sqrt(1 + y'^2)
  sag: -y(x=0)
minimize: integral(y*ds)
conditions:
  boundary: y = 0
  domain: integral(ds) = 2*sinh(1)
outputs: [sag]
reference: {y: cosh(x) - cosh(1)}
