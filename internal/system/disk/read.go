package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"
)

// ErrTooLarge is wrapped by the error for input past its limit.
var ErrTooLarge = errors.New("too large")

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
}

// Open opens a plain file for reading. A FIFO or a device in its place could keep its reader waiting for ever, and is refused.
func Open(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: path, Err: errors.New("it is not a regular file")}, file.Close())
	}
	return file, nil
}

// ReadFile is os.ReadFile for what Open opens.
func ReadFile(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}

// ReadText reads a file that a person may have saved: see Text.
func ReadText(path string, limit int64) (string, error) {
	file, err := Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return "", fmt.Errorf("%s: %w", path, tooLarge(limit))
	}
	text, err := Text(file, limit)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// ReadKey reads a file that holds an API key. That may be a pipe, as password managers make.
func ReadKey(path string) (string, error) {
	file, err := os.OpenFile(ExpandHome(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", fmt.Errorf("read the API key: %w", err)
	}
	defer file.Close()
	text, err := Text(file, 16<<10)
	if err != nil {
		return "", fmt.Errorf("read the API key: %s: %w", path, err)
	}
	if len(strings.Fields(text)) != 1 {
		return "", fmt.Errorf("%s must hold the API key and nothing else", path)
	}
	return strings.TrimSpace(text), nil
}

// Exposed reports whether a file's mode lets other users read it. Windows has no such modes.
func Exposed(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o044 != 0 && runtime.GOOS != "windows"
}
