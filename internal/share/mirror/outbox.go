package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/system/ident"
)

const (
	batchItems = 100
	batchBytes = 2 << 20
	// maxBytes is the most of one item that is uploaded.
	maxBytes = 900 << 10
)

// Local is what a service should have.
type Local struct {
	// Digests holds the version of each note and document, by key.
	Digests map[string]string
	// Load reads one. False means that it has changed again, and is left for the next time.
	Load func(key string) (remote.Item, bool)
	// Unseen reports whether a key that Digests lacks may only be out of reach, as on a drive that is not mounted.
	Unseen func(key string) bool
}

// Outbox is the difference between the files and the manifest of what a service has confirmed. So
// nothing leaves it until it has succeeded, no crash can lose an upload, and it holds no text.
type Outbox struct {
	Local
	Manifest *Manifest
}

// Due returns the keys that are to be sent and to be deleted.
func (o Outbox) Due() (send, remove []string) {
	for key, digest := range o.Digests {
		if o.Manifest.Copies[key].Digest != digest {
			send = append(send, key)
		}
	}
	for key, c := range o.Manifest.Copies {
		if o.Digests[key] == "" && !c.Foreign && !o.Unseen(key) {
			remove = append(remove, key)
		}
	}
	slices.Sort(send)
	slices.Sort(remove)
	return send, remove
}

// Matched reports whether the service has just what is here, and nothing that may only be out of reach.
func (o Outbox) Matched() bool {
	for key, c := range o.Manifest.Copies {
		if !c.Foreign && o.Digests[key] == "" {
			return false
		}
	}
	send, _ := o.Due()
	return len(send) == 0
}

type push struct {
	Outbox
	remote.Pushed
	service  remote.Service
	refusals []error
}

// Push empties the outbox as far as the service lets it. An item that is refused does not stop the others.
func (o Outbox) Push(ctx context.Context, service remote.Service) (remote.Pushed, error) {
	p := push{Outbox: o, service: service, Pushed: remote.Pushed{Warnings: []string{}}}
	err := p.run(ctx)
	if len(p.refusals) > 0 {
		err = errors.Join(err, fmt.Errorf("%d refused, first %w", len(p.refusals), p.refusals[0]))
	}
	send, remove := o.Due()
	p.Waiting = len(send) + len(remove)
	return p.Pushed, err
}

func (p *push) run(ctx context.Context) error {
	if !p.Manifest.Begun() {
		items, err := p.service.List(ctx)
		if err != nil {
			return err
		}
		if err := p.Manifest.adopt(items); err != nil {
			return err
		}
	}
	send, remove := p.Due()
	// Deletions go first: they are what the user least wants to wait.
	for keys := range slices.Chunk(remove, batchItems) {
		if err := p.delete(ctx, keys); err != nil {
			return err
		}
	}
	var batch []remote.Item
	bytes := 0
	for _, key := range send {
		item, ok := p.load(key)
		var err error
		switch {
		case !ok:
		case item.ID != "":
			err = p.send([]remote.Item{item}, &p.Replaced, func() (remote.Refusals, error) { return p.service.Replace(ctx, item) })
		default:
			item.ID = "remora-" + ident.Random(20)
			if batch, bytes = append(batch, item), bytes+len(item.Text); len(batch) == batchItems || bytes > batchBytes {
				err, batch, bytes = p.add(ctx, batch), nil, 0
			}
		}
		if err != nil {
			return err
		}
	}
	return p.add(ctx, batch)
}

func (p *push) load(key string) (remote.Item, bool) {
	item, ok := p.Load(key)
	if item.ID = p.Manifest.Copies[key].ID; len(item.Text) > maxBytes {
		item.Text = strings.ToValidUTF8(item.Text[:maxBytes], "")
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s: only the first %d KiB are uploaded", key, maxBytes>>10))
	}
	return item, ok
}

func (p *push) add(ctx context.Context, items []remote.Item) error {
	if len(items) == 0 {
		return nil
	}
	return p.send(items, &p.Added, func() (remote.Refusals, error) { return p.service.Add(ctx, items) })
}

// send records ids before the request. One whose answer is lost is then replaced, never added again.
func (p *push) send(items []remote.Item, count *int, request func() (remote.Refusals, error)) error {
	copies := make([]Copy, len(items))
	for i, item := range items {
		copies[i] = Copy{Key: item.Key(), ID: item.ID}
	}
	if err := p.Manifest.Record(copies...); err != nil {
		return err
	}
	refusals, err := request()
	if err != nil {
		return err
	}
	copies = p.accepted(copies, refusals, count)
	for i, c := range copies {
		copies[i].Digest = p.Digests[c.Key]
	}
	return p.Manifest.Record(copies...)
}

func (p *push) delete(ctx context.Context, keys []string) error {
	var ids []string
	var copies []Copy
	for _, key := range keys {
		id := p.Manifest.Copies[key].ID
		ids, copies = append(ids, id), append(copies, Copy{Key: key, ID: id})
	}
	// In doubt from here on, so that a file which comes back is sent again.
	if err := p.Manifest.Record(copies...); err != nil {
		return err
	}
	refusals, err := p.service.Delete(ctx, ids)
	if err != nil {
		return err
	}
	copies = p.accepted(copies, refusals, &p.Deleted)
	for i := range copies {
		copies[i].ID = ""
	}
	return p.Manifest.Record(copies...)
}

func (p *push) accepted(copies []Copy, refusals remote.Refusals, count *int) (rest []Copy) {
	for _, c := range copies {
		if cause := refusals[c.ID]; cause != nil {
			p.refusals = append(p.refusals, fmt.Errorf("%s: %w", c.Key, cause))
		} else {
			rest = append(rest, c)
		}
	}
	*count += len(rest)
	return rest
}
