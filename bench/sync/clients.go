package main

import "context"

func (b *bench) crowd(context.Context, int) {}
func (b *bench) idle(context.Context, int)  {}
