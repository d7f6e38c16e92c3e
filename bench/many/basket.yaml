# Every asset has its own volatility, growth, weight and price, and near ones are correlated more. The weighted
# geometric mean is lognormal, which gives the closed form.
title: European call on a weighted geometric mean of 30 unlike assets
domain:
  x: {range: [0, inf], dim: 30, around: 80 + 4*k/3}
  t: [0, 1]
constants:
  k: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]
  sigma: 0.25 + 0.15*sin(3*k)
  growth: 0.03 + 0.02*cos(k)
  w: (1 + cos(2*k)/2)/sum(1 + cos(2*k)/2)
  C: outer(sigma, sigma)*exp(-abs(outer(k, 1 + 0*k) - outer(1 + 0*k, k))/8)
  variance: dot(w, dot(C, w))
  forward: exp(dot(w, log(80 + 4*k/3) + growth - sigma^2/2) + variance/2)
  d1: (log(forward/100) + variance/2)/sqrt(variance)
unknowns: [u]
equations:
  - u_t + dot(growth*x, grad(u)) + sum(C*outer(x, x)*hess(u))/2 = 0.05*u
conditions:
  t = 1: u = max(exp(dot(w, log(x))) - 100, 0)
reference:
  - {u: exp(-0.05)*(forward*erfc(-d1/sqrt(2)) - 100*erfc((sqrt(variance) - d1)/sqrt(2)))/2, at: {x: 80 + 4*k/3, t: 0}}
train:
  goal: u(x=80 + 4*k/3, t=0)
