package code

import (
	"errors"
	"io/fs"
	"os"

	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
)

// ModelAdvice says how an agent's program that is installed can answer questions. It is empty if there is none, or a model is set.
func (r Reader) ModelAdvice() string {
	installed := llm.InstalledPrograms()
	if len(installed) == 0 || r.Models.Settings.Provider != config.None {
		return ""
	}
	return "an agent that you have can answer questions about code, on your own login and at its price: run `remora config set model.provider " + installed[0] + "`"
}

// adviseOnce gives ModelAdvice the first time that there is any.
func (r Reader) adviseOnce() string {
	path := r.Store.State.Path("model-advised")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if advice := r.ModelAdvice(); advice != "" && disk.Write(path, nil) == nil {
		return advice
	}
	return ""
}
