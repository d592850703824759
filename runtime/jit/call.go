package jit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit/internal/guest"
)

// callCost is the stack that a call from Go is charged for Go's own frames, and
// for the adapter's. It bounds recursion through host functions.
const callCost = 4 << 10

// A hostContext tells a call from a host function how much stack is left to it.
type hostContext struct {
	context.Context
	room atomic.Int64
}

type hostContextKey struct{}

func (c *hostContext) Value(key any) any {
	if key == (hostContextKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// Call runs f. A value is the low bits of a uint64; the other bits are ignored
// in args, and zero in the results.
//
// The error is a *codegen.TrapError, that of a host function, or that of ctx if
// it ends first. A panic of a host function goes on from here. After any of
// these, the module can be called again.
func (f *Func) Call(ctx context.Context, args ...uint64) (results []uint64, err error) {
	signature := f.code.Signature
	if len(args) != len(signature.Params) {
		return nil, fmt.Errorf("jit: %s takes %s, not %d", f.code.Name, english.Count(len(signature.Params), "argument"), len(args))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	room := guest.StackSize
	if outer, ok := ctx.Value(hostContextKey{}).(*hostContext); ok {
		room = int(outer.room.Load()) - callCost
	}
	// The words are on the stack twice: for Go, and as the adapter passes them.
	if room < callCost+2*wordSize*(len(signature.Params)+len(signature.Results)) {
		return nil, &codegen.TrapError{Code: codegen.StackOverflow, Function: f.code.Name}
	}

	if err := f.module.enter(); err != nil {
		return nil, err
	}
	var t *thread
	defer func() {
		if released := cmp.Or(loaded.threads.put(t), f.module.release(&f.module.calls)); err == nil {
			err = released
		}
	}()
	if t, err = loaded.threads.get(); err != nil {
		return nil, err
	}
	words := t.Values(wordsFor(signature))
	copy(words, args)
	if err := t.serve(ctx, f.module, t.Start(f.adapter, f.address, words, room)); err != nil {
		return nil, err
	}
	return slices.Clone(words[:len(signature.Results)]), nil
}

// serve answers each exit of the code, until it returns or must stop. Between
// two, this is ordinary Go, which the scheduler and the collector can preempt.
func (t *thread) serve(ctx context.Context, entered *Module, exit guest.Exit) error {
	var forHosts *hostContext
	for ; exit != guest.Returned; exit = t.Resume() {
		m := loaded.find(t.PC(), entered)
		switch {
		case m == nil:
			return errors.New("jit: code has called a function of a module that is closed")
		case exit == guest.Trapped:
			trap := m.trapAt(t.PC())
			t.hasOverflowed = trap.Code == codegen.StackOverflow
			return trap
		case exit == guest.CalledHost:
			if forHosts == nil {
				forHosts = &hostContext{Context: ctx}
			}
			forHosts.room.Store(int64(t.Room()))
			if err := t.callHost(forHosts, m); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (t *thread) callHost(ctx context.Context, m *Module) error {
	index, address := t.HostArguments()
	host := &m.hosts[index]
	words := t.Words(uintptr(address), max(host.params, host.results))
	t.hostWords = append(append(t.hostWords[:0], words[:host.params]...), make([]uint64, host.results)...)
	args, results := slices.Clip(t.hostWords[:host.params]), slices.Clip(t.hostWords[host.params:])
	err := host.call(ctx, args, results)
	copy(words, results)
	return err
}
