package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func exampleCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "example [NAME]",
		Short:   "List the built-in examples, or print one",
		Example: "  gridless example sod > sod.yaml",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, e := range gridless.Examples() {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(e.Name, e.Title))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: action(func(_ *cobra.Command, args []string) (err error) {
			var value any = gridless.Examples()
			text, width := "", 0
			for _, e := range gridless.Examples() {
				width = max(width, len(e.Name))
			}
			for _, e := range gridless.Examples() {
				text += fmt.Sprintf("%-*s  %s\n", width, e.Name, e.Title)
			}
			if len(args) == 1 {
				e, err := gridless.FindExample(args[0])
				if err != nil {
					return err
				}
				value, text = e, e.Text
			}
			if asJSON {
				return writeJSON(os.Stdout, value)
			}
			_, err = fmt.Print(text)
			return err
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
