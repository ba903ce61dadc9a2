// Package disk is the one way that Remora writes, locks, reads and watches files.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"io"
	"strings"

	"github.com/natefinch/atomic"
)

// Modes of all that Remora creates: the owner's alone.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// BeforeChange is called, if it is set, before each step that changes a file. Tests have the disk fail there.
var BeforeChange func()

func changing() {
	if BeforeChange != nil {
		BeforeChange()
	}
}

// Write replaces a file whole and returns once it would survive a power cut.
// An existing file keeps its mode, and a link stays a link.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is Write for content that is made as it is written.
func Stream(path string, fill func(io.Writer) error) error {
	path = followLinks(path)
	err := replace(path, func(draft *os.File) error {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm() != FileMode {
			_ = draft.Chmod(info.Mode().Perm()) // some file systems have no modes
		}
		return errors.Join(fill(draft), draft.Sync())
	})
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	syncDir(filepath.Dir(path))
	return nil
}

// WriteUnsynced is Write without the wait for the disk, for files of Remora's own that can be made again.
func WriteUnsynced(path string, data []byte) error {
	return replace(path, func(draft *os.File) error {
		_, err := draft.Write(data)
		return err
	})
}

const draftPrefix = ".remora-draft-"

// IsDraft reports whether a file of this name is a write that has not ended, or that a kill cut short.
func IsDraft(name string) bool {
	// The first release put a random number after the file's own name.
	stem := strings.TrimRight(name, "0123456789")
	return strings.HasPrefix(name, draftPrefix) || len(name)-len(stem) >= 7 && (filepath.Ext(stem) == ".md" || filepath.Ext(stem) == ".jsonl")
}

func replace(path string, fill func(draft *os.File) error) error {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	changing()
	draft, err := os.CreateTemp(filepath.Dir(path), draftPrefix)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(draft), draft.Close()); err == nil {
		changing()
		err = atomic.ReplaceFile(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the next erasure removes what is left
	}
	return err
}

// followLinks differs from filepath.EvalSymlinks in reaching a target that does not exist yet.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(RealPath(filepath.Dir(path)), target)
		}
		path = target
	}
	return path
}

// Append adds whole lines to a file, as durably as Write. A line that a crash left unfinished
// is closed first, so that it spoils no other.
func Append(path string, lines []byte) error {
	if err := appendLines(path, lines, (*os.File).Sync); err != nil {
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

// AppendUnsynced is Append without the wait for the disk, for lines that may be lost.
func AppendUnsynced(path string, lines []byte) error {
	return appendLines(path, lines, func(*os.File) error { return nil })
}

func appendLines(path string, lines []byte, settle func(*os.File) error) error {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	changing()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, FileMode)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
	}
	_, err = file.Write(lines)
	return errors.Join(err, settle(file), file.Close())
}

// Remove deletes a file durably. One that is already gone is no error.
func Remove(path string) error {
	changing()
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

// MakeDir creates a private folder and its parents, durably.
func MakeDir(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); err == nil || parent == dir {
		return err
	}
	if err := MakeDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, DirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	syncDir(parent)
	return nil
}

// syncDir ignores errors because Windows and some network file systems cannot sync a folder.
func syncDir(dir string) {
	if handle, err := os.Open(dir); err == nil {
		_ = handle.Sync()
		_ = handle.Close()
	}
}

// MoveAll moves what is in one folder into another, and removes the first. A name that is taken gets a prefix.
func MoveAll(from, to string) error {
	entries, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := errors.Join(err, MakeDir(to)); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		for Exists(filepath.Join(to, name)) {
			name = "other-" + name
		}
		if err := os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	syncDir(to)
	return Remove(from)
}
