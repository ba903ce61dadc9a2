package mcp

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
)

func TestAFullQueueSaysSo(t *testing.T) {
	q := NewQueue(1, 1)
	leave, err := q.enter(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, giveUp := context.WithCancel(t.Context())
	waited := make(chan error)
	go func() {
		_, err := q.enter(ctx)
		waited <- err
	}()
	for q.Load().Waiting == 0 {
		runtime.Gosched()
	}
	if _, err := q.enter(t.Context()); err == nil || !strings.Contains(err.Error(), "the queue is full") {
		t.Errorf("a third call got %v", err)
	}
	if giveUp(); !errors.Is(<-waited, context.Canceled) {
		t.Error("the waiting call was not cancelled")
	}
	if leave(); q.Load() != (Load{Capacity: 2, Served: 1, Refused: 1}) {
		t.Errorf("afterwards: %+v", q.Load())
	}
}
