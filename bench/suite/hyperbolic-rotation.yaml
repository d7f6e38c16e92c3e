title: Cloud of tracer carried half a turn by a rigid rotation
domain:
  x: [-1, 1]
  y: [-1, 1]
  t: [0, pi]
constants:
  width: 0.2
unknowns: [c]
define:
  cloud: exp(-((x - 0.4*cos(t))^2 + (y - 0.4*sin(t))^2)/width^2)
equations:
  - c_t - y*c_x + x*c_y = 0
conditions:
  t = 0 or boundary: c = cloud
reference:
  c: cloud
