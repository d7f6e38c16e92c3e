title: The SIR epidemic of Kermack and McKendrick in a city of a million, in days
domain: {t: [0, 200]}
constants: {N: 1e6, beta: 0.3, gamma: 0.1}
unknowns: [S, I, R]
equations:
  - S' = -beta*S*I/N
  - I' = beta*S*I/N - gamma*I
  - R' = gamma*I
conditions:
  t = 0: [S = N - 10, I = 10, R = 0]
define:
  escaped: S(t=200)
outputs: [escaped]
# From an eighth-order Runge-Kutta method. The final size relation gives S = 59520 as t grows without end.
reference: sir.csv
