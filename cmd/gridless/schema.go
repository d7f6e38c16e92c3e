package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print a JSON Schema of the problem file, for editors",
		Example: "  gridless schema > problem.schema.json",
		Args:    cobra.NoArgs,
		RunE: action(func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(gridless.Schema())
			return err
		}),
	}
}
