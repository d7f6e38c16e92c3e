package gridless

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// String returns the table that the command compare prints.
func (c *Comparison) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Mean squared error against %s\n\n", c.Reference)
	scored := slices.DeleteFunc(slices.Clone(c.Unknowns), func(name string) bool {
		return !slices.ContainsFunc(c.Contenders, func(e Contender) bool { return e.Errors[name].MSE != nil })
	})
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(slices.Concat([]string{"solution"}, scored, []string{"unknowns", "seconds"}), "\t"))
	for _, e := range c.Contenders {
		cells := []string{e.Name}
		for _, name := range scored {
			if mse := e.Errors[name].MSE; mse != nil {
				cells = append(cells, fmt.Sprintf("%.2e", *mse))
			} else {
				cells = append(cells, "-")
			}
		}
		seconds := "-"
		if e.Seconds > 0 {
			seconds = fmt.Sprintf("%.3g", e.Seconds)
		}
		fmt.Fprintf(table, "%s\t%d\t%s\n", strings.Join(cells, "\t"), e.Unknowns, seconds)
	}
	table.Flush()
	return text.String()
}
