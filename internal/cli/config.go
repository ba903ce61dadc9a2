package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/memory"
)

func (a *app) configCommand() *cobra.Command {
	var keys []string
	for _, setting := range config.Default().Settings() {
		keys = append(keys, setting.Key)
	}
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change settings",
		Example: `  remora config
  remora config get recall.max_items
  remora config set capture.auto false
  remora config set privacy.words salary 工资
  remora config set projects.shop.paths ~/work/shop-api ~/work/shop-web`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			store, err := a.openStore()
			if err != nil {
				return err
			}
			return a.report(store.Config, func() {
				var rows [][]cell
				for _, setting := range store.Config.Settings() {
					rows = append(rows, []cell{{cyan, setting.Key}, {"", spell(setting.Value)}})
				}
				a.out.table(rows)
			})
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use: "get KEY", Short: "Print one setting", Example: "  remora config get embed.model", Args: needs("a key"), ValidArgs: keys,
		RunE: func(_ *cobra.Command, args []string) error { return a.showSetting(args[0]) },
	}, &cobra.Command{
		Use: "set KEY VALUE...", Short: "Change one setting", Example: "  remora config set recall.max_items 3", Args: needs("a key and its value"), ValidArgs: keys,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return errors.New(`give a value too; "" empties a list`)
			}
			options, err := a.options()
			if err != nil {
				return err
			}
			unlock, err := disk.Lock(cmd.Context(), memory.StateOf(options.Home).Path("config.lock"))
			if err != nil {
				return err
			}
			defer unlock()
			if err := config.Set(memory.ConfigPath(options.Home), args[0], args[1:]); err != nil {
				return err
			}
			if err := a.showSetting(args[0]); err != nil || !strings.EqualFold(args[0], "embed.model") {
				return err
			}
			a.installModel(cmd.Context())
			return nil
		},
	})
	return cmd
}

func (a *app) showSetting(key string) error {
	store, err := a.openStore()
	if err != nil {
		return err
	}
	setting, err := store.Config.Get(key)
	if err != nil {
		return err
	}
	return a.report(setting.Value, func() { a.out.line(harmless(spell(setting.Value))) })
}

func spell(value any) string {
	if list, ok := value.([]string); ok {
		data, _ := json.Marshal(list)
		return string(data)
	}
	return fmt.Sprint(value)
}
