title: Merton's portfolio problem with power utility
domain:
  w: [0.5, 4]
  t: [0, 5]
constants: {r: 0.03, mu: 0.08, sigma: 0.2, g: 3, growth: (1 - g)*(r + (mu - r)^2/(2*g*sigma^2))}
unknowns: [V]
define:
  share: -(mu - r)*V_w/(sigma^2*w*V_ww)
  start: share(w=1, t=0)
equations:
  - (V_t + r*w*V_w)*V_ww = (mu - r)^2*V_w^2/(2*sigma^2)
conditions:
  t = 5: V = w^(1 - g)/(1 - g)
  boundary: w*V_w = (1 - g)*V
outputs: [start]   # (mu - r)/(g*sigma^2)
reference:
  V: exp(growth*(5 - t))*w^(1 - g)/(1 - g)
