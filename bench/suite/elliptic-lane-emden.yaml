title: Lane-Emden polytrope of index 5, from its singular centre
domain:
  r: [0, 10]
unknowns: [theta]
equations:
  - theta_rr + 2/r*theta_r + theta^5 = 0
conditions:
  r = 0: [theta = 1, theta_r = 0]
reference:
  theta: 1/sqrt(1 + r^2/3)
