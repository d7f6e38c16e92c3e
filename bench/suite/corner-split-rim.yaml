title: Disk whose two halves are held at different potentials
domain:
  x, y: disk([0, 0], 1)
unknowns: [u]
equations:
  - lap(u) = 0
conditions:
  boundary and y > 0: u = 1
  boundary and y < 0: u = -1
reference:
  u: 2/pi*atan2(2*y, 1 - x^2 - y^2)
