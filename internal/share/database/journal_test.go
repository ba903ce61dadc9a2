package database

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/seeded"
	"github.com/remora/remora/internal/system/state"
)

func TestAStepIsParsedAsEncodingJSONWould(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		line := state.Lines(rapid.Make[step]().Draw(r, "step"))
		var want step
		if err := json.Unmarshal(line, &want); err != nil || !reflect.DeepEqual(parseStep(string(line)), want) {
			r.Fatalf("%s became %+v (%v)", line, parseStep(string(line)), err)
		}
	})
}

func TestAJournalPassesOverTornLinesAndLaterFormats(t *testing.T) {
	j := journal{path: filepath.Join(t.TempDir(), "journal")}
	lines := `{"v":1,"version":1,"bases":{"note:a":"1"}}
{"v":1,"version":2,"bases":{"note:a":"2","note:b":"
{"v":1,"version":3,"bases":{"note:c":"3"}}
{"v":2,"version":4,"bases":{"note:d":"4"}}
`
	if err := disk.Write(j.path, []byte(lines)); err != nil {
		t.Fatal(err)
	}
	if err := j.load(); err != nil || j.Version != 3 || !maps.Equal(j.Bases, map[string]string{"note:a": "1", "note:c": "3"}) {
		t.Errorf("got %+v, %v", j.step, err)
	}
}
