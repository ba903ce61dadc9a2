package proxy

import (
	"io"
	"net/http"
	"strings"
)

// readBody refuses a body that says it is too large without reading any of it.
func readBody(w http.ResponseWriter, r *http.Request) (string, error) {
	if r.ContentLength > MaxBodyBytes {
		return "", &http.MaxBytesError{Limit: MaxBodyBytes}
	}
	var body strings.Builder
	body.Grow(int(max(0, r.ContentLength)))
	_, err := io.Copy(&body, http.MaxBytesReader(w, r.Body, MaxBodyBytes))
	return body.String(), err
}

// setBody sends pieces one after another, which spares a copy of a long conversation.
func setBody(r *http.Request, pieces []string) {
	r.GetBody = func() (io.ReadCloser, error) {
		readers := make([]io.Reader, len(pieces))
		for i, piece := range pieces {
			readers[i] = strings.NewReader(piece)
		}
		return io.NopCloser(io.MultiReader(readers...)), nil
	}
	r.Body, _ = r.GetBody()
	r.ContentLength, r.TransferEncoding = 0, nil
	for _, piece := range pieces {
		r.ContentLength += int64(len(piece))
	}
}
