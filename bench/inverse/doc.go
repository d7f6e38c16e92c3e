// Inverse measures what Gridless learns from data, through the command.
//
//	go run ./bench/inverse -shared FOLDER [CASE...] [-- FLAGS OF SOLVE]
//
// The cases are coverage, field, kdv, wake, enrichment and large; the default is all. The first two need no
// folder. For the others it must hold reference/kdv_raissi.csv, reference/cylinder_wake_samples.csv,
// paper/mhd_experiment.csv and problems/enrichment.yaml.
package main
