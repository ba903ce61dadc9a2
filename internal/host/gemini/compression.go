package gemini

import (
	"bytes"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/transcript"
)

// acknowledgement is what the CLI has its model say to the summary that replaces a chat's beginning.
const acknowledgement = "Got it. Thanks for the additional context!"

// lastCompression returns when a chat was compressed, if lately. No hook reports one that the CLI does by itself.
func lastCompression(path string) (at time.Time) {
	const tailBytes = 4 << 20
	file, err := disk.Open(path)
	if err != nil {
		return at
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return at
	}
	tail := make([]byte, min(info.Size(), tailBytes))
	if _, err := file.ReadAt(tail, info.Size()-int64(len(tail))); err != nil {
		return at
	}
	// Within a text, these quotes would be escaped.
	end := max(0, bytes.LastIndex(tail, []byte(`"type":"gemini","content":[{"text":"`+acknowledgement)))
	return transcript.Time(gjson.GetBytes(tail[bytes.LastIndexByte(tail[:end], '\n')+1:end], "timestamp"))
}
