title: A ten-year zero-coupon bond under the short rate of Cox, Ingersoll and Ross
domain: {r: [0, 0.5], t: [0, 10]}
constants: {kappa: 0.3, theta: 0.05, sigma: 0.1, T: 10, h: sqrt(kappa^2 + 2*sigma^2)}
unknowns: [P]
equations:
  - P_t + kappa*(theta - r)*P_r + sigma^2*r/2*P_rr - r*P = 0
conditions:
  t = T: P = 1
  r = 0.5: P_rr*P = P_r^2
define:
  D: 2*h + (kappa + h)*(exp(h*(T - t)) - 1)
  price: P(r=0.04, t=0)
  yield: -log(price)/T
outputs: [price, yield]
reference:
  P: (2*h*exp((kappa + h)*(T - t)/2)/D)^(2*kappa*theta/sigma^2)*exp(-2*(exp(h*(T - t)) - 1)/D*r)
