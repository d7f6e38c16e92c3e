package expr

import "slices"

// Order names a mixed partial derivative by its axes, sorted and repeated: with
// x as axis 0 and t as axis 1, u_xxt has the axes 0, 0, 1. The zero value is no
// derivative. Orders can be compared, and used as keys.
type Order string // two bytes an axis

// OrderOf returns the derivative along the axes.
func OrderOf(axes ...int) Order {
	packed := make([]byte, 0, 2*len(axes))
	for _, axis := range slices.Sorted(slices.Values(axes)) {
		packed = append(packed, byte(axis>>8), byte(axis))
	}
	return Order(packed)
}

// Len returns how many times the order differentiates.
func (o Order) Len() int { return len(o) / 2 }

// Axes returns the sorted axes.
func (o Order) Axes() []int {
	axes := make([]int, o.Len())
	for i := range axes {
		axes[i] = int(o[2*i])<<8 | int(o[2*i+1])
	}
	return axes
}

// With returns the order with one more derivative along axis.
func (o Order) With(axis int) Order { return OrderOf(append(o.Axes(), axis)...) }

// Without returns the order without the i-th of its axes.
func (o Order) Without(i int) Order { return o[:2*i] + o[2*i+2:] }

// Count returns how many of the derivatives are along axis.
func (o Order) Count(axis int) int {
	return len(slices.DeleteFunc(o.Axes(), func(a int) bool { return a != axis }))
}
