package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// shield goes before an argument that is not a flag. No real argument can hold it.
const shield = "\x00"

// shieldExpressions keeps the expression -u_x from being read as flags, in the commands that take an EXPR.
func shieldExpressions(root *cobra.Command, args []string) []string {
	command, _, err := root.Find(args)
	if err != nil || !strings.Contains(command.Use, "EXPR") {
		return args
	}
	command.InitDefaultHelpFlag()
	args = slices.Clone(args)
	for i := 1; i < len(args); i++ {
		name, dashed := strings.CutPrefix(args[i], "-")
		if !dashed || name == "" {
			continue
		}
		long, isLong := strings.CutPrefix(name, "-")
		flag := command.Flags().Lookup(long)
		if len(name) == 1 {
			flag = command.Flags().ShorthandLookup(name)
		}
		switch {
		case !isLong && (flag == nil || len(name) > 1):
			args[i] = shield + args[i]
		case flag != nil && flag.NoOptDefVal == "":
			i++ // the flag's value
		}
	}
	return args
}
