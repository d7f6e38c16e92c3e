title: A put on the mean of many correlated assets
domain:
  x: {range: [0, inf], dim: {{.}}, around: 1}
  t: [0, 1]
constants:
  C: 0.09*(0.4 + 0.6*eye({{.}}))
unknowns: [u]
equations:
  - u_t + 0.03*dot(x, grad(u)) + sum(C*outer(x, x)*hess(u))/2 = 0.03*u
conditions:
  t = 1: u = max(1.05 - sum(x)/{{.}}, 0)
train:
  goal: u(x=1, t=0)
