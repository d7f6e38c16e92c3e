title: Liouville's equation for the metric of a sphere
domain:
  x: [-0.6, 0.7]
  y: [-0.5, 0.6]
unknowns: [u]
define:
  sphere: log(8/(1 + x^2 + y^2)^2)
equations:
  - lap(u) + exp(u) = 0
conditions:
  boundary: u = sphere
reference:
  u: sphere
