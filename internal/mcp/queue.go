package mcp

import (
	"context"
	"fmt"
	"sync/atomic"
)

// Queue bounds the calls that run at once, and those that wait their turn.
type Queue struct {
	running, admitted chan struct{}
	served, refused   atomic.Int64
}

// NewQueue returns an empty queue.
func NewQueue(running, waiting int) *Queue {
	return &Queue{running: make(chan struct{}, running), admitted: make(chan struct{}, running+waiting)}
}

// Load is a queue's state, and its counts since the server started.
type Load struct {
	Running  int   `json:"running"`
	Waiting  int   `json:"waiting"`
	Capacity int   `json:"capacity"`
	Served   int64 `json:"served"`
	Refused  int64 `json:"refused"`
}

// Load returns the state now.
func (q *Queue) Load() Load {
	running := len(q.running)
	return Load{running, max(0, len(q.admitted)-running), cap(q.admitted), q.served.Load(), q.refused.Load()}
}

// enter waits for a turn, or fails at once if too many are waiting.
func (q *Queue) enter(ctx context.Context) (leave func(), err error) {
	select {
	case q.admitted <- struct{}{}:
	default:
		q.refused.Add(1)
		return nil, fmt.Errorf("the queue is full, with %d calls running or waiting; try again shortly, or read the files yourself", cap(q.admitted))
	}
	select {
	case q.running <- struct{}{}:
		return func() {
			q.served.Add(1)
			<-q.running
			<-q.admitted
		}, nil
	case <-ctx.Done():
		<-q.admitted
		return nil, ctx.Err()
	}
}
