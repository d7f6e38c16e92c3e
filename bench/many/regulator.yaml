# Every axis has its own noise, cost of control, final cost and start. The value is quadratic, and each of its
# coefficients solves a Riccati equation.
title: Linear-quadratic control of 100 unlike states
domain:
  x: {range: [-inf, inf], dim: 100, around: sin(k)}
  t: [0, 1]
constants:
  k: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
    33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62,
    63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92,
    93, 94, 95, 96, 97, 98, 99, 100]
  a: 0.3 + 0.2*cos(3*k)
  b: 0.4 + 0.3*sin(5*k)
  q: 0.6 + 0.5*cos(7*k)
unknowns: [u]
define:
  shrink: 1 + 4*b*q*(1 - t)
equations:
  - u_t + sum(a*diag(hess(u))) = sum(b*grad(u)^2)
conditions:
  t = 1: u = sum(q*x^2)
reference:
  - {u: sum(q*x^2/shrink + a/(2*b)*log(shrink)), at: {x: sin(k), t: 0}}
train:
  goal: u(x=sin(k), t=0)
