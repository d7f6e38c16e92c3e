title: Values on a three-lobed curve
domain:
  x, y: curve((1 + 0.15*cos(3*s))*[cos(s), sin(s)], s, 0, 2*pi)
unknowns: [u]
equations:
  - lap(u) = 0
conditions:
  boundary: u = atan2(y + 2, x + 1) + x/((x - 0.2)^2 + (y - 1.6)^2) - 0.2/((x - 0.2)^2 + (y - 1.6)^2)
reference:
  u: atan2(y + 2, x + 1) + (x - 0.2)/((x - 0.2)^2 + (y - 1.6)^2)
