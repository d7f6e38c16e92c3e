package harness

import "github.com/gridless-pde/gridless"

// Example returns a built-in problem.
func Example(name string, overrides ...string) (*gridless.Problem, error) {
	e, err := gridless.FindExample(name)
	if err != nil {
		return nil, err
	}
	return gridless.Parse(e.Text, overrides...)
}

// Values returns the columns at the points, point after point.
func Values(columns *gridless.Columns, points *gridless.Points) ([]float64, error) {
	values := make([]float64, points.Len()*len(columns.Labels()))
	return values, columns.Eval(values, points.Append(nil, 0, points.Len()))
}
