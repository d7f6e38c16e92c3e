// Package tune reads trial values of constants from the environment.
package tune

import (
	"os"
	"strconv"
)

// Get returns the variable's value, or the default.
func Get(name string, value float64) float64 {
	if text := os.Getenv(name); text != "" {
		value, _ = strconv.ParseFloat(text, 64)
	}
	return value
}
