title: Three modes dispersing under the Airy equation
domain:
  x: {range: [-pi, pi], periodic: true}
  t: [0, 1]
unknowns: [u]
equations:
  - u_t + u_xxx = 0
conditions:
  t = 0: u = cos(x) + sin(2*x)/2 + cos(3*x)/4
reference:
  u: cos(x + t) + sin(2*x + 8*t)/2 + cos(3*x + 27*t)/4
