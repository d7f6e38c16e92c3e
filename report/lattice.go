package report

// evaluator gives some values for each point, as gridless.Columns does.
type evaluator interface {
	Labels() []string
	Eval(dst, points []float64) error
}

// lattice is a grid through a point, along some of its axes. The first of them runs fastest.
type lattice struct {
	through []float64
	axes    []int
	// values holds those of each of the axes.
	values [][]float64
}

func (l lattice) size() int {
	size := 1
	for _, values := range l.values {
		size *= len(values)
	}
	return size
}

// evaluate returns each of the first columns at all points. It takes the points in parts, which in many dimensions saves much memory.
func (l lattice) evaluate(e evaluator, columns int) ([][]float64, error) {
	const mostNumbers = 1 << 18
	size, width := l.size(), len(e.Labels())
	all := make([][]float64, columns)
	for k := range all {
		all[k] = make([]float64, size)
	}
	part := min(size, 1+mostNumbers/(len(l.through)+width))
	points, values := make([]float64, part*len(l.through)), make([]float64, part*width)
	for first := 0; first < size; first += part {
		count := min(part, size-first)
		for p := range count {
			point, rest := points[p*len(l.through):], first+p
			copy(point, l.through)
			for i, along := range l.values {
				point[l.axes[i]], rest = along[rest%len(along)], rest/len(along)
			}
		}
		if err := e.Eval(values[:count*width], points[:count*len(l.through)]); err != nil {
			return nil, err
		}
		for k, column := range all {
			for p := range count {
				column[first+p] = values[p*width+k]
			}
		}
	}
	return all, nil
}
