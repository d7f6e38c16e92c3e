title: Two streams of shallow water that meet
domain:
  x: [-2, 2]
  t: [0, 0.5]
unknowns: [h > 0, u]
equations:
  - h_t + dx(h*u) = 0
  - dt(h*u) + dx(h*u^2 + h^2/2) = 0
conditions:
  t = 0 or boundary:
    - h = if(x < 0, 1.5, 0.8)
    - u = if(x < 0, 0.3, -0.2)
