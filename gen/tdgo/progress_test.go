//go:build go1.25

package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		1500 * time.Millisecond: "output",
		2500 * time.Millisecond: "\rtdgo: 2s: a long name\r                     \routput",
		3500 * time.Millisecond: "\rtdgo: 2s: a long name\rtdgo: 3s: short      \r                     \routput",
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			p := startProgress(&terminal)
			p.setPhase("a long name")
			time.AfterFunc(2700*time.Millisecond, func() { p.setPhase("short") })
			time.Sleep(duration)
			fmt.Fprint(interrupter{p, &terminal}, "output")
			time.Sleep(time.Minute)
			if p.stop(); terminal.String() != want {
				t.Errorf("after %v: got %q, want %q", duration, terminal.String(), want)
			}
		})
	}
}
