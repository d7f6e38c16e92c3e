package main

import "github.com/spf13/cobra"

// unbuiltCommands are names of the interface that do nothing yet, and say so.
func unbuiltCommands() (commands []*cobra.Command) {
	for _, name := range []string{"diagnose"} {
		commands = append(commands, &cobra.Command{
			Use: name, Short: "Not supported yet", Hidden: true, DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return misuse("the command %s is not supported yet; see 'gridless --help' for those that are", name)
			},
		})
	}
	return commands
}
