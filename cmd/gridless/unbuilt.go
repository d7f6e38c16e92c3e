package main

import "github.com/spf13/cobra"

// unbuiltCommands are names of the interface that do nothing yet, and say so.
func unbuiltCommands() (commands []*cobra.Command) {
	for _, name := range []string{"plot", "export", "diagnose", "layers"} {
		commands = append(commands, &cobra.Command{
			Use: name, Short: "Not supported yet", Hidden: true, DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return misuse("the command %s is not supported yet; see 'gridless --help' for those that are", name)
			},
		})
	}
	return commands
}

// refuseUnbuiltFlags makes solve stop at the flags that do nothing yet.
func refuseUnbuiltFlags(solve *cobra.Command) {
	names := []string{"resume", "checkpoint-every", "from", "freeze"}
	for _, name := range names {
		solve.Flags().String(name, "", "")
		flag := solve.Flags().Lookup(name)
		flag.Hidden, flag.NoOptDefVal = true, "given"
	}
	checkArguments := solve.Args
	solve.Args = func(command *cobra.Command, args []string) error {
		for _, name := range names {
			if command.Flags().Changed(name) {
				return misuse("--%s is not supported yet; solve without it", name)
			}
		}
		return checkArguments(command, args)
	}
}
