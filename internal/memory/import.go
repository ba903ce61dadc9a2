package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
	"github.com/remora/remora/internal/transcript"
)

// Import reads exports and transcripts into the store. Doing so twice changes nothing.
type Import struct {
	// Into takes the turns whose transcript names no folder or, with Only, all of them.
	Into *Project
	Only bool
	// Lenient passes over a named file that is no transcript, as is always done in a folder.
	Lenient bool
	// Progress, if set, is told how many of the bytes have been read. It is called from another goroutine.
	Progress func(done, total int64)

	// live is for a conversation in progress: capture is not limited to explicit requests, and history may be off.
	live bool
	// heeded, if set, is the one session that notes are captured from.
	heeded string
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

type importFile struct {
	path string
	info fs.FileInfo
	// named is false for a file that was met in a folder, and that need not be a transcript.
	named    bool
	bookmark state.Bookmark
	result   transcript.Result
	err      error
}

// batch is turns to store, and the files that are read to their end once those are.
type batch struct {
	entries  []importEntry
	bytes    int
	finished []*importFile
}

type importEntry struct {
	transcript.Entry
	file *importFile
}

const batchBytes = 4 << 20

// Run imports files and folders. A file that fails does not stop the others.
func (im Import) Run(ctx context.Context, paths []string) (Imported, error) {
	tally := Imported{Projects: map[string]int{}, Warnings: []string{}}
	files, err := listImports(paths)
	if err != nil {
		return tally, err
	}
	var failures []error
	var transcripts []*importFile
	for _, file := range files {
		if note.IsExport(file.path) {
			failures = append(failures, im.restore(ctx, file.path, &tally))
			continue
		}
		if file.bookmark, err = im.bookmark(ctx, file.path); err != nil {
			return tally, err
		}
		transcripts = append(transcripts, file)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Reading and redacting one batch goes on while the one before is stored and indexed.
	batches := make(chan batch)
	go im.read(ctx, transcripts, batches)
	homes := map[[2]string]*Project{}
	for b := range batches {
		if err := im.store(ctx, b.entries, homes, &tally); err != nil {
			return tally, err
		}
		for _, file := range b.finished {
			failures = append(failures, im.finish(file, &tally))
		}
	}
	return tally, errors.Join(append(failures, ctx.Err())...)
}

func listImports(paths []string) (files []*importFile, err error) {
	for _, given := range paths {
		if _, err := os.Stat(given); err != nil {
			return nil, fmt.Errorf("cannot import %s: %w", given, errors.Unwrap(err))
		}
		root := disk.RealPath(given)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
				return filepath.SkipDir
			}
			if info, _ := os.Stat(path); info != nil && info.Mode().IsRegular() {
				files = append(files, &importFile{path: path, info: info, named: path == root})
			} else if path == root && info != nil && !info.IsDir() {
				return fmt.Errorf("cannot import %s: it is not a regular file; save it to one first", given)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// scope names the destination in a bookmark, since one file may be imported into several projects.
func (im Import) scope() string { return fmt.Sprint(im.Into.Name, im.Only) }

// bookmark returns where to go on reading, unless what was read before has been lost.
func (im Import) bookmark(ctx context.Context, path string) (state.Bookmark, error) {
	store := im.Into.store
	bookmark := store.State.Bookmark(path, im.scope())
	if bookmark.Key == "" {
		return bookmark, nil
	}
	p, err := store.named(bookmark.Project)
	if err != nil {
		return bookmark, err
	}
	err = p.read(ctx, func() error {
		known, err := p.catalog.Index().Known([]string{bookmark.Key})
		if err == nil && !known[bookmark.Key] {
			bookmark = state.Bookmark{}
		}
		return err
	})
	return bookmark, err
}

// read runs beside store, so it uses nothing of the Store but its settings.
func (im Import) read(ctx context.Context, files []*importFile, out chan<- batch) {
	defer close(out)
	store := im.Into.store
	var b batch
	send := func() error {
		select {
		case out <- b:
			b = batch{}
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	var done, total int64
	for _, file := range files {
		total += file.info.Size()
	}
	progress := func(bytes int64) {
		if im.Progress != nil {
			im.Progress(min(total, done+bytes), total)
		}
	}
	for _, file := range files {
		file.result, file.err = transcript.Read(file.path, store.Formats, file.bookmark.Cursor, func(entry transcript.Entry) error {
			var ok bool
			if entry.Turn, ok = store.storable(entry.Turn); !ok || store.Excluded(entry.Dir) {
				return nil
			}
			entry.Time = cmp.Or(entry.Time, file.info.ModTime()).UTC()
			const overhead = 300
			b.entries, b.bytes = append(b.entries, importEntry{entry, file}), b.bytes+len(entry.Text)+overhead
			if b.bytes < batchBytes {
				return nil
			}
			return send()
		}, progress)
		b.finished, done = append(b.finished, file), done+file.info.Size()
		if progress(0); ctx.Err() != nil {
			return
		}
	}
	_ = send() // Run has stopped, and knows why
}

func (im Import) store(ctx context.Context, entries []importEntry, homes map[[2]string]*Project, tally *Imported) error {
	type destination struct {
		*Project
		secondHand bool
	}
	var order []destination
	turns := map[destination][]history.Turn{}
	for _, entry := range entries {
		place := [2]string{entry.Dir, entry.Project}
		if homes[place] == nil {
			var err error
			if homes[place], err = im.home(ctx, entry.Entry); err != nil {
				return err
			}
		}
		to := destination{homes[place], entry.Dir == "" && entry.Project != ""}
		if turns[to] == nil {
			order = append(order, to)
		}
		turns[to] = append(turns[to], to.rooted(entry.Entry))
		entry.file.bookmark.Project, entry.file.bookmark.Key = to.Name, entry.Key
	}
	for _, to := range order {
		fresh, err := turns[to], error(nil)
		if to.secondHand {
			fresh, err = to.withoutEchoes(ctx, fresh)
		}
		if err == nil && (!im.live || to.store.Config.Capture.History) {
			fresh, err = to.keep(ctx, fresh)
		} else if err == nil {
			fresh, err = to.store.inherit(fresh)
		}
		if err != nil {
			return err
		}
		notes, err := to.captureAll(ctx, im.heed(fresh), im.live)
		if err != nil {
			return err
		}
		tally.add(to.Name, len(fresh), notes)
		tally.Known += len(turns[to]) - len(fresh)
		if to.Project != im.Into {
			_ = to.catalog.Close() // a history may span more projects than a process can hold open
		}
	}
	return nil
}

func (t *Imported) add(project string, turns, notes int) {
	if turns+notes > 0 {
		t.Turns, t.Notes, t.Projects[project] = t.Turns+turns, t.Notes+notes, t.Projects[project]+turns+notes
	}
}

// home returns the project that a turn belongs to.
func (im Import) home(ctx context.Context, entry transcript.Entry) (*Project, error) {
	store := im.Into.store
	switch {
	case im.Only || entry.Dir == "" && entry.Project == "":
		return im.Into, nil
	case entry.Dir != "":
		return store.Project(ctx, "", entry.Dir)
	}
	if name, ok := store.registry.ByFolderName(entry.Project); ok {
		return store.named(name)
	}
	return store.named(entry.Project)
}

// rooted returns an entry's turn with its files named from the top of the checkout, wherever the agent ran.
func (p *Project) rooted(entry transcript.Entry) history.Turn {
	if len(entry.Files) > 0 && entry.Dir != "" && p.Root() != "" && disk.Within(p.Root(), disk.RealPath(entry.Dir)) {
		for i, file := range entry.Files {
			entry.Files[i] = p.Relative(entry.Dir, file)
		}
	}
	return entry.Turn
}

func (im Import) finish(file *importFile, tally *Imported) error {
	switch {
	case errors.Is(file.err, transcript.ErrUnknown) && (im.Lenient || !file.named):
		tally.SkippedFiles++
		return nil
	case file.err != nil:
		return file.err
	}
	tally.Files++
	if file.result.Skipped > 0 {
		tally.SkippedLines += file.result.Skipped
		tally.Warnings = append(tally.Warnings, fmt.Sprintf("%s: skipped %d, first %s", file.path, file.result.Skipped, file.result.FirstSkipped))
	}
	if file.bookmark.Cursor = file.result.Cursor; im.live && !im.Into.store.Config.Capture.History {
		file.bookmark.Key = ""
	}
	return im.Into.store.State.PutBookmark(file.path, im.scope(), file.bookmark)
}
