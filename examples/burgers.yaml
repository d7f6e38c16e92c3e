# Burgers' equation u_t + u u_x = nu u_xx. A sine wave steepens into a thin
# front at x = 0.
#
# Source:   the usual benchmark of physics-informed networks; the reference
#           values are the Cole-Hopf integral, by quadrature
# Command:  gridless solve examples/burgers.yaml
# Expected: a relative L2 error below 1e-3
title: Viscous Burgers equation
domain:
  x: [-1, 1]
  t: [0, 1]
constants:
  nu: 0.01/pi
unknowns: [u]
equations:
  - u_t + u*u_x = nu*u_xx
conditions:
  t = 0: u = -sin(pi*x)
  boundary: u = 0
reference:
  - {u: 0.4305162642, at: {x: -0.75, t: 0.25}}
  - {u: 0.9140687955, at: {x: -0.4, t: 0.25}}
  - {u: 0.5315978594, at: {x: -0.05, t: 0.25}}
  - {u: -0.5315978594, at: {x: 0.05, t: 0.25}}
  - {u: -0.9140687955, at: {x: 0.4, t: 0.25}}
  - {u: -0.4305162642, at: {x: 0.75, t: 0.25}}
  - {u: 0.3028427083, at: {x: -0.75, t: 0.5}}
  - {u: 0.7008664547, at: {x: -0.4, t: 0.5}}
  - {u: 0.9789821784, at: {x: -0.05, t: 0.5}}
  - {u: -0.9789821784, at: {x: 0.05, t: 0.5}}
  - {u: -0.7008664547, at: {x: 0.4, t: 0.5}}
  - {u: -0.3028427083, at: {x: 0.75, t: 0.5}}
  - {u: 0.1889980953, at: {x: -0.75, t: 1}}
  - {u: 0.4500553666, at: {x: -0.4, t: 1}}
  - {u: 0.7000270809, at: {x: -0.05, t: 1}}
  - {u: -0.7000270809, at: {x: 0.05, t: 1}}
  - {u: -0.4500553666, at: {x: 0.4, t: 1}}
  - {u: -0.1889980953, at: {x: 0.75, t: 1}}
