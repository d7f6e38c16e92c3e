title: Parker's isothermal solar wind, from the corona to the Earth
domain:
  r: [6.96e8, 1.496e11]
constants:
  GM: 1.327e20
  cs: 1.3e5
  rc: GM/(2*cs^2)
unknowns:
  v: {min: 0, guess: cs*sqrt(r/rc)}
equations:
  - (v - cs^2/v)*v_r = 2*cs^2/r - GM/r^2
conditions:
  r = rc: v = cs
outputs: ["v(r=1.496e11)"]
reference:   # the root of w - log(w) = 4*log(r/rc) + 4*rc/r - 3, with w = (v/cs)^2
  - {v: 492090.3, at: {r: 1.496e11}}
