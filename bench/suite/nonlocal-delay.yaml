title: A delayed feedback, whose kink at the start returns after each delay
domain:
  t: [0, 4]
unknowns: [u]
define:
  after(s): max(t - s, 0)
equations:
  - u_t = -u(t=t - 1)
conditions:
  t < 0: u = 1
reference:
  u: 1 - t + after(1)^2/2 - after(2)^3/6 + after(3)^4/24
