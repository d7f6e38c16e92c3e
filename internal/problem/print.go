package problem

import (
	"fmt"
	"unicode/utf8"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Print returns a formula of the problem as a user would type it.
func (p *Problem) Print(n *expr.Node) string {
	return expr.Print(n, func(leaf *expr.Node) string {
		switch i := leaf.Index; {
		case leaf.Kind == expr.Axis && i < len(p.Axes):
			return p.Axes[i].Name
		case leaf.Kind == expr.Slot && i < len(p.Annealed):
			return p.Annealed[i].Name
		case leaf.Kind == expr.Field && i < len(p.Unknowns):
			return p.printDerivative(p.Unknowns[i].Name, leaf.Order)
		case leaf.Kind == expr.Field && i < 2*len(p.Unknowns) && p.Unknowns[i-len(p.Unknowns)].Pieces != nil:
			return "second(" + p.printDerivative(p.Unknowns[i-len(p.Unknowns)].Name, leaf.Order) + ")"
		case leaf.Kind == expr.Input && i >= 0 && i < len(p.Axes) && p.Axes[i].Shape != "":
			return "normal_" + p.Axes[i].Name
		case leaf.Kind == expr.Field:
			return p.printDerivative("net", leaf.Order)
		}
		return "net"
	})
}

func (p *Problem) printDerivative(name string, order expr.Order) string {
	letters, nested := "", name
	for _, axis := range order.Axes() {
		letters, nested = letters+p.Axes[axis].Name, fmt.Sprintf("d%s(%s)", p.Axes[axis].Name, nested)
	}
	if order == "" || utf8.RuneCountInString(letters) > order.Len() {
		return nested
	}
	return name + "_" + letters
}
