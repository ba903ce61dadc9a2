package index

import "github.com/remora/remora/internal/system/disk"

// Folder is what a folder looked like when its files were last indexed.
type Folder struct {
	// Stamp is the folder's own, which changes when a file comes or goes.
	Stamp disk.Stamp
	// Listing sums the stamps of its files.
	Listing disk.Stamp
}

// File is an indexed file.
type File struct {
	ID     int64
	Folder string
	Path   string
	Stamp  disk.Stamp
	// Indexed is how many of its bytes were read, and Sum a hash that tells whether those have changed.
	Indexed, Sum int64
}

// Folders returns every indexed folder, by path.
func (ix *Reader) Folders() (map[string]Folder, error) {
	type row struct {
		path string
		Folder
	}
	rows, err := collect(ix.db, func(r *row) []any { return []any{&r.path, &r.Stamp, &r.Listing} }, "SELECT path, stamp, listing FROM folder")
	folders := make(map[string]Folder, len(rows))
	for _, r := range rows {
		folders[r.path] = r.Folder
	}
	return folders, err
}

// Files returns the indexed files of a folder, by path.
func (ix *Reader) Files(folder string) (map[string]File, error) {
	rows, err := collect(ix.db, func(f *File) []any { return []any{&f.ID, &f.Path, &f.Stamp, &f.Indexed, &f.Sum} },
		"SELECT id, path, stamp, indexed, sum FROM file WHERE folder = ?", folder)
	files := make(map[string]File, len(rows))
	for _, file := range rows {
		file.Folder = folder
		files[file.Path] = file
	}
	return files, err
}

// File returns the record of one file. Its ID is zero if the file is not indexed.
func (ix *Reader) File(folder, path string) (File, error) {
	file := File{Folder: folder, Path: path}
	_, err := collect(ix.db, func(*struct{}) []any { return []any{&file.ID, &file.Stamp, &file.Indexed, &file.Sum} },
		"SELECT id, stamp, indexed, sum FROM file WHERE folder = ? AND path = ?", folder, path)
	return file, err
}

// CountFiles returns how many files of a folder hold something.
func (ix *Reader) CountFiles(folder string) (int, error) {
	counts, err := collect(ix.db, single[int], "SELECT count(*) FROM file WHERE folder = ? AND indexed > 0", folder)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// A Generation changes whenever some items do.
type Generation [2]int64

// Generation returns that of all items.
func (ix *Reader) Generation() (Generation, error) {
	return ix.generation("SELECT coalesce(sum(items), 0), coalesce((SELECT seq FROM sqlite_sequence), 0) FROM shelf")
}

// GenerationOf returns that of a folder's items.
func (ix *Reader) GenerationOf(folder string) (Generation, error) {
	return ix.generation("SELECT count(*), coalesce(max(grp.id), 0) FROM file JOIN grp ON grp.file = file.id WHERE folder = ?", folder)
}

func (ix *Reader) generation(query string, args ...any) (Generation, error) {
	rows, err := collect(ix.db, func(g *Generation) []any { return []any{&g[0], &g[1]} }, query, args...)
	if err != nil {
		return Generation{}, err
	}
	return rows[0], nil
}
