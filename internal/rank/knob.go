package rank

import (
	"os"
	"strconv"
)

func knob(name string, v float64) float64 {
	if f, err := strconv.ParseFloat(os.Getenv("K_"+name), 64); err == nil {
		return f
	}
	return v
}
