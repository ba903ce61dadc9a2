package intake

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/backup"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/transcript"
)

// Import says what to do with some exports and transcripts.
type Import struct {
	// Into takes plain transcripts and a named file that tells of no folder or, with Only, everything.
	Into store.Project
	Only bool
	// Restore brings back all that an export holds, even what was deleted since.
	Restore bool
	// Lenient passes over a named file that is no transcript, as is always done in a folder.
	Lenient bool
	// Since leaves out the turns from before it, and Without those of the named projects. A later import can still take them.
	Since   time.Time
	Without []string
	// Progress, if set, is told how many of the bytes have been read. It is called from another goroutine.
	Progress func(done, total int64)

	// live is for a conversation in progress, whose turns are not kept if capture.history is off.
	live bool
	// hookedSession, if set, is the one session that OnTurns hears of: a shared transcript has group chats too.
	hookedSession string
	// branch is what a live session has checked out, if its transcript does not follow that.
	branch string
	// enrich, if set, holds the only sessions that are read, with their projects.
	enrich map[string]store.Project
	// survey, if set, gets the turns in place of the store.
	survey Survey
}

// Imported counts what an import found.
type Imported struct {
	Files int `json:"files"`
	// Turns and Notes are new, and Known is the number that were there already or had been deleted.
	Turns int `json:"turns"`
	Notes int `json:"notes"`
	Known int `json:"known"`
	// Projects counts the new turns and notes of each.
	Projects     map[string]int `json:"projects"`
	SkippedFiles int            `json:"skipped_files"`
	SkippedLines int            `json:"skipped_lines"`
	Warnings     []string       `json:"warnings"`
}

func (t *Imported) add(project string, turns, notes int) {
	if turns+notes > 0 {
		t.Turns, t.Notes, t.Projects[project] = t.Turns+turns, t.Notes+notes, t.Projects[project]+turns+notes
	}
}

// importer is one run of an Import.
type importer struct {
	Intake
	job   Import
	tally Imported
	// projects caches them by a transcript's folder and project name.
	projects map[origin]store.Project
	// holders has the project of every stored session, once that has been needed.
	holders map[string]store.Project
	// present caches whether folders exist.
	present map[string]bool
	// requests wait for the end of the run. requesting holds their sessions.
	requests   []request
	requesting map[string]bool
}

// Import reads files and folders into the store. Doing so twice changes nothing, and a file that fails does not stop the others.
func (in Intake) Import(ctx context.Context, job Import, paths []string) (Imported, error) {
	im := importer{Intake: in, job: job, tally: Imported{Projects: map[string]int{}, Warnings: []string{}},
		projects: map[origin]store.Project{}, present: map[string]bool{}, requesting: map[string]bool{}}
	err := im.run(ctx, paths)
	return im.tally, err
}

func (im *importer) run(ctx context.Context, paths []string) error {
	files, err := listImports(paths)
	if err != nil {
		return err
	}
	var failures []error
	var transcripts []*importFile
	for _, file := range files {
		if backup.Is(file.path) {
			if im.job.enrich == nil && im.job.survey == nil {
				failures = append(failures, im.restore(ctx, file.path))
			}
			continue
		}
		if file.bookmark, err = im.bookmark(ctx, file.path); err != nil {
			return err
		}
		if !file.bookmark.Cursor.IsCurrent(file.path, file.info) {
			file.unread = file.info.Size()
		}
		transcripts = append(transcripts, file)
	}
	newestFirst(transcripts)
	return errors.Join(append(failures, im.read(ctx, transcripts))...)
}

func (im *importer) read(ctx context.Context, transcripts []*importFile) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Reading and redacting one batch goes on while the one before is stored and indexed.
	batches := make(chan batch)
	places := NewPlaces(im.Store.Privacy)
	if im.job.live {
		places.onExcluded = func(session, prompt string) {
			if err := im.excludedPrompts(session).Add(prompt); err != nil {
				im.Store.Log.AddFailure("keeping an excluded folder out", err)
			}
		}
	}
	go reader{im.Store, im.Formats, im.job.Progress, im.branchOf, places}.read(ctx, transcripts, batches)
	var failures []error
	// A file's bookmark waits for its requests, so that an import which was cut short meets them again.
	var waiting []*importFile
	for b := range batches {
		if err := im.keepBatch(ctx, b.entries); err != nil {
			return err
		}
		for _, file := range b.finished {
			if file.requests {
				waiting = append(waiting, file)
			} else {
				failures = append(failures, im.finish(file))
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return errors.Join(append(failures, err)...)
	}
	if err := im.heedRequests(ctx); err != nil {
		return err
	}
	for _, file := range waiting {
		failures = append(failures, im.finish(file))
	}
	return errors.Join(failures...)
}

func (im *importer) branchOf(turn memory.Turn) string {
	if im.job.hookedSession != "" && turn.Session != im.job.hookedSession {
		return ""
	}
	return im.job.branch
}

func (im *importer) finish(file *importFile) error {
	switch {
	case im.job.enrich != nil || im.job.survey != nil:
		return nil // where a transcript cannot be read, its turns stay as they are
	case errors.Is(file.err, transcript.ErrUnknown) && (im.job.Lenient || !file.named):
		im.tally.SkippedFiles++
		return nil
	case file.err != nil:
		return file.err
	}
	im.tally.Files++
	if skipped := file.result.Skipped; skipped > 0 {
		im.tally.SkippedLines += skipped
		im.tally.Warnings = append(im.tally.Warnings, fmt.Sprintf("%s: skipped %d, first %s", file.path, skipped, file.result.FirstSkipped))
	}
	if file.partial {
		return nil
	}
	file.bookmark.Cursor = file.result.Cursor
	if !im.keepsHistory() {
		file.bookmark.Key = ""
	}
	return state.Put(im.bookmarkPath(file.path), file.bookmark)
}
