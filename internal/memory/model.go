package memory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/llm"
	"github.com/remora/remora/internal/state"
)

// Model returns the client for calls that Remora makes for itself. All that it sends is redacted, and
// what it spends is recorded under purpose and held to model.daily_tokens (state.ErrCapped).
// flags holds what the command line says, if anything; a key file alone means OpenAI.
// Unless the settings or the flags ask for a model, the error is llm.ErrNoModel.
// The client may outlive the store, and is safe for concurrent use.
func (s *Store) Model(purpose string, flags config.Model) (*llm.Client, error) {
	unset := config.None
	if flags.APIKeyFile != "" {
		unset = config.OpenAI
	}
	client, err := s.connect(flags, unset)
	if err != nil {
		return nil, err
	}
	client.Scrub = s.mask
	client.Meter = s.meter(purpose, client.Name, llm.Usage.Charged)
	return client, nil
}

// UsersModel returns the client for what the user types. A key in the environment is consent enough,
// text goes as it is, and spending is recorded but not limited.
func (s *Store) UsersModel(purpose string, flags config.Model) (*llm.Client, error) {
	client, err := s.connect(flags, llm.ProviderInEnvironment())
	if err != nil {
		return nil, err
	}
	client.Meter = s.meter(purpose, client.Name, func(llm.Usage) int { return 0 })
	return client, nil
}

// connect takes the provider to use if neither the settings nor the flags name one.
func (s *Store) connect(flags config.Model, unset string) (*llm.Client, error) {
	settings := s.Config.Model
	if settings.APIKeyFile != "" {
		settings.APIKeyFile = s.configured(settings.APIKeyFile)
	}
	if settings.Provider == config.None {
		flags.Provider = cmp.Or(flags.Provider, unset)
	}
	settings, err := settings.With(flags)
	if err != nil {
		return nil, err
	}
	return llm.New(settings)
}

func (s *Store) meter(purpose, model string, counted func(llm.Usage) int) llm.Meter {
	dir, limit := s.State, s.Config.Model.DailyTokens
	charge := func(u llm.Usage) state.Charge {
		return state.Charge{Purpose: purpose, Model: model, Input: u.Input + u.CacheWrite, Output: u.Output, Cached: u.CacheRead, Counted: counted(u)}
	}
	return func(ctx context.Context, most llm.Usage) (func(llm.Usage) error, error) {
		settle, err := dir.Reserve(ctx, charge(most), limit)
		return func(used llm.Usage) error { return settle(charge(used)) }, err
	}
}

// Spending is what the whole store has spent on models in the last state.SpendDays days.
type Spending struct {
	// Today is how much of DailyTokens is used.
	Today       int     `json:"today"`
	DailyTokens int     `json:"daily_tokens"`
	Uses        []Spent `json:"uses"`
}

// Spent is the tokens that went to one model for one purpose.
type Spent struct {
	Purpose string `json:"purpose"`
	Model   string `json:"model"`
	Calls   int    `json:"calls"`
	Input   int    `json:"input_tokens"`
	Output  int    `json:"output_tokens"`
	Cached  int    `json:"cached_tokens"`
}

// Spending adds up the calls of models.
func (s *Store) Spending() (Spending, error) {
	spending := Spending{DailyTokens: s.Config.Model.DailyTokens, Uses: []Spent{}}
	for ago := range state.SpendDays {
		charges, err := s.State.Charges(time.Now().AddDate(0, 0, -ago))
		if err != nil {
			return spending, err
		}
		for _, c := range charges {
			at := slices.IndexFunc(spending.Uses, func(use Spent) bool { return use.Purpose == c.Purpose && use.Model == c.Model })
			if at < 0 {
				at, spending.Uses = len(spending.Uses), append(spending.Uses, Spent{Purpose: c.Purpose, Model: c.Model})
			}
			use := &spending.Uses[at]
			use.Calls, use.Input, use.Output, use.Cached = use.Calls+1, use.Input+c.Input, use.Output+c.Output, use.Cached+c.Cached
			spending.Today += c.Counted * count(ago == 0)
		}
	}
	return spending, nil
}
