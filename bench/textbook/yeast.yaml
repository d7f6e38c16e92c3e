title: Logistic growth of yeast, fitted to counts with 5% noise (r = 0.54 per hour, K = 6.6e7, N0 = 1e6)
domain: {t: [0, 24]}
unknowns: [N]
fit: {r: 0.3, K: 5e7, N0: 2e6}
equations: ["N' = r*N*(1 - N/K)"]
conditions: {t = 0: N = N0}
data: {file: yeast.csv, columns: {Time: t, Cells: N}, noise: 0.05*N}
define:
  doubling: log(2)/r
  midpoint: log(K/N0 - 1)/r
outputs: [doubling, midpoint]
# The weighted least-squares fit of the closed form.
reference: {r: 0.521314, K: 6.72215e+07, N0: 1050763}
