package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func classicCommand() *cobra.Command {
	var points pointFlags
	var overrides []string
	var o gridless.ClassicOptions
	command := &cobra.Command{
		Use:   "classic FILE [EXPR...] --method fv1|fv2|dg --cells N",
		Short: "Solve a system of balance laws by finite volumes or discontinuous Galerkin",
		Long: "Solve dt(U) + dx(F) = S in one space dimension, and print the axes and each expression (default: the unknowns) as CSV.\n" +
			"Without time the points lie at the last one, and without space at the centres of the cells.",
		Example: "  gridless classic sod.yaml --method fv2 --cells 400\n  gridless classic sod.yaml rho E --method dg --degree 3 --cells 50 --grid x=201,t=11",
		RunE: action(func(command *cobra.Command, args []string) error {
			if err := points.checkArguments(command, args, "problem", "a problem file, as in: gridless classic sod.yaml --cells 400"); err != nil {
				return err
			}
			problem, err := loadProblem(args[0], overrides)
			if err != nil {
				return err
			}
			warn(problem.Warnings()...)
			return points.withSelection(func(s gridless.Selection) error {
				o.Expressions, o.Points = args[1:], s
				result, err := gridless.Classic(command.Context(), problem, o)
				if err != nil {
					return explainOutputFlag(command, args, err)
				}
				return points.print(result.Columns, result.Points)
			})
		}),
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Method, "method", "fv2", "fv1 or fv2 for finite volumes of that order, or dg (`NAME`)")
	declareCells(command, &o.Cells, 200, "use this `count` of cells or elements (default 200)")
	flags.Func("degree", "give dg polynomials of this `degree`, from 1 to 5 (default 2)", whole(&o.Degree, 1, gridless.MaxDegree))
	flags.StringVar(&o.Flux, "flux", "", "rusanov, hll or hllc (`NAME`; default: rusanov for dg, else hllc for a gas and hll otherwise)")
	flags.StringVar(&o.Limiter, "limiter", "", "mc (default), minmod, vanleer or none for fv2; hierarchical (default) or none for dg (`NAME`)")
	flags.Func("cfl", "take this `share` of the longest stable step, at most 1 (default: 0.5 for fv2, else 0.8)", positive(&o.CFL))
	flags.Func("steps", "take this `count` of equal steps, in place of --cfl", whole(&o.Steps, 1, math.MaxInt32))
	declareOverrides(command, &overrides)
	flags.Func("threads", "use at most this `count` of threads, which does not change the result (default: all cores)",
		whole(&o.Threads, 0, gridless.MaxThreads))
	points.declare(command)
	return command
}
