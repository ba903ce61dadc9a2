package report

import (
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/learn/rules"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/work"
)

// Learned is what a store's history has come to, for someone who has just imported it.
type Learned struct {
	Projects int `json:"projects"`
	Sessions int `json:"sessions"`
	Tasks    int `json:"tasks"`
	// Rules are those that were said most often, and Traps those that most sessions fell into.
	Rules []rules.Rule  `json:"rules"`
	Traps []ProjectTrap `json:"traps"`
	// Busiest is the project with the most tasks.
	Busiest string `json:"busiest"`
}

// ProjectTrap is a trap, and where it lies.
type ProjectTrap struct {
	Trap
	Project string `json:"project"`
}

// Learned looks through every project, and returns up to so many rules and as many traps.
func (r Reporter) Learned(ctx context.Context, most int) (Learned, error) {
	const alike = 4 // one error may have several ways round, and is shown once
	all, mostTasks := Learned{Rules: []rules.Rule{}, Traps: []ProjectTrap{}}, 0
	for _, p := range r.Store.Projects() {
		own, err := store.Read(ctx, r.Store, p, countWork)
		said, unlisted := rules.List(ctx, r.Store, p)
		practice, failure := r.Practice(ctx, p, false, func(total int) (from, to int) { return 0, min(total, alike*most) })
		if err := errors.Join(err, unlisted, failure); err != nil {
			return all, err
		}
		all.Projects, all.Sessions, all.Tasks = all.Projects+count(own.Sessions > 0), all.Sessions+own.Sessions, all.Tasks+own.Tasks
		if own.Tasks > mostTasks {
			all.Busiest, mostTasks = p.Name, own.Tasks
		}
		all.Rules = append(all.Rules, slices.DeleteFunc(said, func(rule rules.Rule) bool { return rule.Sessions < 2 || rule.Scope == memory.Global })...)
		for _, trap := range practice.Traps {
			if !slices.ContainsFunc(all.Traps, func(other ProjectTrap) bool { return other.Error == trap.Error }) {
				all.Traps = append(all.Traps, ProjectTrap{trap, p.Name})
			}
		}
	}
	slices.SortStableFunc(all.Rules, func(a, b rules.Rule) int { return b.Said - a.Said })
	slices.SortStableFunc(all.Traps, func(a, b ProjectTrap) int { return b.Sessions - a.Sessions })
	all.Rules, all.Traps = all.Rules[:min(len(all.Rules), most)], all.Traps[:min(len(all.Traps), most)]
	return all, nil
}

func countWork(v *store.View) (counted Learned, err error) {
	sittings, err := v.Sittings()
	if err != nil {
		return counted, err
	}
	for _, sitting := range sittings {
		tasks, err := work.Of(v).InSitting(sitting.ID) // a history of its own for each, or all would stay in memory
		if err != nil {
			return counted, err
		}
		counted.Tasks += len(tasks)
	}
	counted.Sessions, err = v.Index().CountNames(index.Turns)
	return counted, err
}
