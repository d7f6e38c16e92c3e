# The data are those of subject 1 in R's data set Theoph (Boeckmann, Sheiner and Beal, 1994).
# The reference is the least-squares fit of the closed form. The bound on ka rules out its twin, in which the rates swap.
title: Theophylline in the blood after one oral dose
domain: {t: [0, 25]}
constants: {Dose: 4.02}
unknowns: [gut, C]
fit: {ka: {guess: 1, min: 0.3}, ke: {guess: 0.1, min: 0}, V: 0.5}
equations:
  - gut_t = -ka*gut
  - C_t = ka*gut/V - ke*C
conditions:
  t = 0: [gut = Dose, C = 0]
data: {file: theophylline.csv, columns: {Time: t, conc: C}}
define:
  half_life: log(2)/ke
outputs: [half_life]
reference: {ka: 1.777414, ke: 0.0539545, V: 0.369264}
