# Shallow-water magnetohydrodynamics: two Alfvén waves cross in a layer that spreads
# and thins. One network gives all five fields; --set network.separate=true gives each its own.
#
# Source:   a closed form, in which the waves keep their shape along the mass coordinate m
# Command:  gridless solve examples/shallow-mhd.yaml
# Expected: a relative L2 error below 1e-3
title: Shallow-water magnetohydrodynamics
domain:
  x: [-1, 1]
  t: [0, 1]
constants:
  g: 1
  c: 0.5
unknowns: [h, u, v, Bx, By]
define:
  m: x/(1 + t)
  right: exp(-8*(m - c*t + 0.3)^2)
  left: exp(-8*(m + c*t - 0.3)^2)/2
equations:
  mass: h_t + dx(h*u) = 0
  momentum x: u_t + u*u_x - Bx*Bx_x + g*h_x = 0
  momentum y: v_t + u*v_x - Bx*By_x = 0
  induction x: Bx_t + u*Bx_x - Bx*u_x = 0
  induction y: By_t + u*By_x - Bx*v_x = 0
conditions:
  t = 0 or boundary: [h = 1/(1 + t), u = m, v = left + right, Bx = c*(1 + t), By = left - right]
reference:
  h: 1/(1 + t)
  u: m
  v: left + right
  Bx: c*(1 + t)
  By: left - right
