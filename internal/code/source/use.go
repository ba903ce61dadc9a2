package source

// Certainty says how a use is known to be of one symbol and not of its namesake.
type Certainty int

// The certainties.
const (
	// Traced is by imports and declared types.
	Traced Certainty = iota
	// Guessed is by what its receiver is called, or by there being no namesake in the repository.
	Guessed
	// Untraced may as well be of a namesake.
	Untraced
)

// Use is a line that names a symbol.
type Use struct {
	*File
	Line      int
	Certainty Certainty
	// Through names the method of an interface, a base or a subtype that the line calls, if it is not the symbol's own.
	Through string
}

// Uses is what a search for them found.
type Uses struct {
	Found, Untraced []Use
	// Unread counts the files that may hold more, and were too many to read.
	Unread int
}

// Add counts each line once.
func (u *Uses) Add(use Use) {
	list := &u.Found
	if use.Certainty == Untraced {
		list = &u.Untraced
	}
	if last := len(*list) - 1; last < 0 || (*list)[last].File != use.File || (*list)[last].Line != use.Line {
		*list = append(*list, use)
	}
}

// Subtype is a type that implements or extends another.
type Subtype struct {
	Definition
	// Through names the type that lies between them, if one does.
	Through string
}
