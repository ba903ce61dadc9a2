package memory

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
)

// Example is a real recall, to show a new user what their history gives.
type Example struct {
	Project string `json:"project"`
	Prompt  string `json:"prompt"`
	Context string `json:"context"`
}

// Example asks recent prompts again until one recalls something: in this project
// if it can, and otherwise in another. It returns nil if none does.
func (p *Project) Example(ctx context.Context) (*Example, error) {
	for _, candidate := range p.WithOthers() {
		prompts, err := candidate.recentPrompts(ctx)
		if err != nil {
			return nil, err
		}
		for _, prompt := range prompts {
			r, err := candidate.Recall(ctx, prompt, false)
			if err != nil {
				return nil, err
			}
			if r.Context != "" {
				return &Example{candidate.Name, prompt, r.Context}, nil
			}
		}
	}
	return nil, nil
}

func (p *Project) recentPrompts(ctx context.Context) (prompts []string, err error) {
	const sessions, turns, chars = 10, 6, 90
	err = p.read(ctx, func() error {
		groups, err := p.catalog.Index().LatestGroups(index.Turns, sessions)
		for _, group := range groups {
			items, err := p.catalog.Index().Range(group.ID, 0, turns)
			if err != nil {
				return err
			}
			for _, prompt := range p.catalog.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return !item.Lead })) {
				if prompt.Text != "" {
					prompts = append(prompts, inject.Cut(prompt.Text, chars, nil))
				}
			}
		}
		return err
	})
	return prompts, err
}
