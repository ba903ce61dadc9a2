// Package practice keeps what a project's tool calls have taught: its traps and its routines.
// The worker derives them into files that a hook can read at once. Those hold only hashes and places,
// so nothing can be told that history no longer has.
package practice

import (
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/work/fix"
	"github.com/remora/remora/internal/work/routine"
)

// Habits are what a session is told before it begins.
type Habits struct {
	// Basis changes with the history that they were derived from.
	Basis    string        `json:"basis"`
	Routines []routine.Run `json:"routines,omitempty"`
	Worst    fix.Traps     `json:"worst,omitempty"`
	// Dismissed holds the routines that the user does not want told.
	Dismissed []routine.Run `json:"dismissed,omitempty"`
}

// Pitfalls are what a failure is looked up in.
type Pitfalls struct {
	Basis string    `json:"basis"`
	Traps fix.Traps `json:"traps,omitempty"`
	// Dismissed holds those that the user does not want told.
	Dismissed fix.Traps `json:"dismissed,omitempty"`
	// MetAgain counts the failures whose way round an earlier session had found.
	MetAgain int `json:"met_again,omitempty"`
}

func habitsPath(p store.Project) string   { return filepath.Join(p.WorkCache(), "habits.json") }
func pitfallsPath(p store.Project) string { return filepath.Join(p.WorkCache(), "traps.json") }
func sittingsPath(p store.Project) string { return filepath.Join(p.WorkCache(), "sittings.jsonl") }

// HabitsOf returns a project's, as the worker last derived them.
func HabitsOf(p store.Project) Habits {
	habits, _ := state.Get[Habits](habitsPath(p))
	habits.Worst = whole(habits.Worst)
	return habits
}

// PitfallsOf is HabitsOf for its traps.
func PitfallsOf(p store.Project) Pitfalls {
	pitfalls, _ := state.Get[Pitfalls](pitfallsPath(p))
	pitfalls.Traps, pitfalls.Dismissed = whole(pitfalls.Traps), whole(pitfalls.Dismissed)
	return pitfalls
}

// whole leaves out what a damaged file has only part of.
func whole(traps fix.Traps) fix.Traps {
	return slices.DeleteFunc(traps, func(trap fix.Trap) bool { return trap.Way == nil })
}

// Derived reports whether the worker has been through the project's history since its cache was last emptied.
func Derived(p store.Project) bool { return disk.Exists(habitsPath(p)) && disk.Exists(pitfallsPath(p)) }

// Turns returns a function that finds a project's turns by their keys. It gives nil for one that has gone.
func Turns(v *store.View) func(key string) *memory.Turn {
	loaded := map[string]*memory.Turn{"": nil}
	return func(key string) *memory.Turn {
		if _, found := loaded[key]; !found {
			if loaded[key] = v.ByID(key).Turn; loaded[key] != nil && loaded[key].Ignored() {
				loaded[key] = nil
			}
		}
		return loaded[key]
	}
}
