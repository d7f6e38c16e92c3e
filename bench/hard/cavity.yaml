# Ghia, Ghia and Shin (1982). Their tables also hold re = 100 and 400.
# reference: ghia_u.csv ghia_v.csv
title: Driven cavity
domain: {x: [0, 1], y: [0, 1]}
constants: {re: 1000}
unknowns: [u, v, p]
define:
  w: vec(u, v)
equations:
  - dot(grad(w), w) + grad(p) = lap(w)/re
  - div(w) = 0
conditions:
  y = 1: [u = 1, v = 0]
  elsewhere: [u = 0, v = 0]
  x = 0.5 and y = 0: p = 0
