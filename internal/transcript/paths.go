package transcript

import (
	"os"
	"path/filepath"
)

// Existing returns those of paths that exist.
func Existing(paths ...string) []string {
	var found []string
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			found = append(found, path)
		}
	}
	return found
}

// ExistingInEach returns the paths root/*/name that exist. Unlike a glob it takes root literally.
func ExistingInEach(root, name string) []string {
	entries, _ := os.ReadDir(root) // a host that never ran has no such folder
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(root, entry.Name(), name))
	}
	return Existing(paths...)
}

// Folder returns the absolute path of the folder that holds a file.
func Folder(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return filepath.Dir(path)
}
