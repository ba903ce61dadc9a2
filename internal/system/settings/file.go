package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/remora/remora/internal/system/disk"
)

const maxFileBytes = 64 << 20

// file is a settings file as UTF-8 with Unix line ends, and how to encode it as its owner does.
type file struct {
	path, text string
	exists     bool
	encode     func(string) []byte
	crlf       bool
}

func read(path string) (file, error) {
	f := file{path: path}
	_, f.encode = disk.DecodeForEdit(nil)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return f, fmt.Errorf("%s was left alone: it is not a file of up to %d MiB", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	f.text, f.encode = disk.DecodeForEdit(data)
	// A file with mixed line ends keeps each as it is.
	if ends := strings.Count(f.text, "\n"); ends > 0 && ends == strings.Count(f.text, "\r\n") {
		f.text, f.crlf = strings.ReplaceAll(f.text, "\r\n", "\n"), true
	}
	f.exists = true
	return f, nil
}

func (f file) write(text string) error {
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return disk.Write(f.path, f.encode(text))
}

// Rewrite replaces a file's text, in the encoding and with the line ends that it has.
func Rewrite(path, text string) error {
	f, err := read(path)
	if err != nil {
		return err
	}
	return f.write(text)
}
