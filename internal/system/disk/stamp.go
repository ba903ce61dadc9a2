package disk

import (
	"io/fs"
	"os"
	"time"
)

// Stamp changes whenever a file does, even if its size and modification time were kept.
type Stamp int64

// Unsettled is the stamp of a file that changed so lately that a further change could get the
// same times. It must never be taken as proof that nothing changed.
const Unsettled Stamp = 0

// Tick is how long a file stays Unsettled on most file systems.
const Tick = 20 * time.Millisecond

// StampOf returns a file's stamp.
func StampOf(info fs.FileInfo) Stamp {
	changed := changeTime(info)
	tick := Tick
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT and some network file systems
	}
	if time.Since(changed).Abs() < tick {
		return Unsettled
	}
	const mixer = 0x100000001b3
	return Stamp(((changed.UnixNano()*mixer^info.ModTime().UnixNano())*mixer^info.Size())*mixer | 1)
}

// StampAt is StampOf for a path. What cannot be found is Unsettled.
func StampAt(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Unsettled
	}
	return StampOf(info)
}

// Same reports whether both stamps prove the same content.
func (s Stamp) Same(other Stamp) bool {
	return s == other && s != Unsettled
}

// Idle returns how long ago a file last changed. That is by the system's clock, which is what sets files' times.
func Idle(info fs.FileInfo) time.Duration { return max(0, time.Since(info.ModTime())) }
