// Package lazy puts off work until its result is wanted, since every hook pays for all that is done at start-up.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a regular expression at its first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
