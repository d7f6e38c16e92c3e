# Steady flow past a cylinder in a channel at a Reynolds number of 20, and the force on the cylinder.
#
# Source:   Schäfer and Turek's steady benchmark
# Command:  gridless solve examples/cylinder.yaml
# Expected: a drag coefficient within 0.5% of 5.5795
title: Drag on a cylinder
domain:
  x, y: channel - cylinder
shapes:
  channel: box([0, 0], [2.2, H])
  cylinder: disk([0.2, 0.2], D/2)
constants:
  H: 0.41
  D: 0.1
  nu: 0.001
  mean: 0.2
unknowns: [u, v, p]
define:
  vel: vec(u, v)
  # The normal points into the cylinder.
  force: integral(p*normal - nu*dn(vel), on=cylinder)
  drag: 2*force[1]/(mean^2*D)
  lift: 2*force[2]/(mean^2*D)
equations:
  momentum: dot(grad(vel), vel) + grad(p) = nu*lap(vel)
  mass: div(vel) = 0
conditions:
  x = 0: vel = vec(6*mean*y*(H - y)/H^2, 0)
  x = 2.2: nu*dn(vel) = p*normal
  elsewhere: vel = 0
outputs: [drag, lift]
