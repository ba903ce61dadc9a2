package index

// File returns the record of one file. Its ID is zero if the file is not indexed.
func (ix *Index) File(folder, path string) (File, error) {
	file := File{Folder: folder, Path: path}
	_, err := collect(ix.db, func(*struct{}) []any { return []any{&file.ID, &file.Stamp, &file.Indexed, &file.Sum} },
		"SELECT id, stamp, indexed, sum FROM file WHERE folder = ? AND path = ?", folder, path)
	return file, err
}

// CountFiles returns how many files of a folder hold something.
func (ix *Index) CountFiles(folder string) (int, error) {
	counts, err := collect(ix.db, single[int], "SELECT count(*) FROM file WHERE folder = ? AND indexed > 0", folder)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}
