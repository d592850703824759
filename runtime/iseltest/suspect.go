package iseltest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/origin"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/suspect"
)

const (
	// inquiryVariable names the file of an inquiry to the tests that are built with probes.
	inquiryVariable = "TDGO_INQUIRY"
	inquiryTime     = 3 * time.Minute
	neighbourTries  = 240 // of each kind
)

// An inquiry is a failure whose lines in the hooks are wanted.
type inquiry struct {
	Sample    string       // as text
	Move      *oracle.Move // or else this
	IsCertain bool         // no pattern can be at fault

	Sites []suspect.Site
}

// inquireAbout returns nil if the failure of s has nothing to do with a hook.
func (t *tester) inquireAbout(s *sample.Sample, f *oracle.Failure) *inquiry {
	if !f.InHook && !t.mayBeHook(s, f.Pattern) {
		return nil
	}
	return &inquiry{Sample: s.Text(t.Backend), IsCertain: f.InHook && f.Oracle != oracle.Cost}
}

func hooksOf(p *plain.Pattern) (names []string) {
	for _, root := range []*plain.Node{p.Source, p.Result} {
		for n := range root.All() {
			methods := []*plain.Method{n.Method}
			for _, check := range n.Checks {
				methods = append(methods, check.Code)
			}
			for _, m := range methods {
				if m != nil && m.IsHook {
					names = append(names, m.Name)
				}
			}
		}
	}
	return names
}

func (t *tester) expands(p *plain.Pattern) bool {
	for n := range p.Result.All() {
		if n.Kind == plain.Build && t.Instruction(n.Op.Number).IsExpanded {
			return true
		}
	}
	return false
}

// mayBeHook clears the hooks of p if it fails on the plainest input, and most others that have them do not.
func (t *tester) mayBeHook(s *sample.Sample, p *plain.Pattern) bool {
	if p == nil || t.expands(p) || hooksOf(p) == nil {
		return p != nil && t.expands(p)
	}
	fails := func(p *plain.Pattern) bool {
		hit := t.Aimed(invent.Aim{Features: s.Features, Pattern: p})
		return hit == nil || t.Check(hit, oracle.Dogged).Failure != nil
	}
	others := spread(slices.DeleteFunc(slices.Clone(t.Table.Patterns), func(other *plain.Pattern) bool {
		return other.At[0] == p.At[0] || !slices.Equal(hooksOf(other), hooksOf(p)) || !t.Subtarget(s.Features).Holds(other.Needs)
	}), 8)
	count := len(others)
	return !fails(p) || 2*len(slices.DeleteFunc(others, fails)) <= count
}

// suspects returns the lines of a report that name lines of hooks.
func (t *tester) suspects(tb testing.TB, q *inquiry) string {
	if q == nil || reflect.TypeOf(t.Subtarget(t.Named(nil)).Selector).Elem().Name() != "Selector" {
		return ""
	}
	lines, err := t.inquire(tb, q)
	if err != nil {
		return "\nthe hooks could not be probed: " + err.Error()
	}
	return lines
}

func (t *tester) inquire(tb testing.TB, q *inquiry) (lines string, err error) {
	// If the test ran out of time, its report would be lost.
	limit := inquiryTime
	if test, ok := tb.(*testing.T); ok {
		if end, ok := test.Deadline(); ok {
			limit = min(limit, time.Until(end)/2)
		}
	}
	ctx, cancel := context.WithTimeout(tb.Context(), limit)
	defer cancel()
	dir := tb.TempDir()
	var program string
	if program, q.Sites, err = suspect.Build(ctx, dir, t.alike); err != nil || program == "" {
		return "", err
	}
	file := filepath.Join(dir, "inquiry.json")
	text, _ := json.Marshal(q) // It is plain data.
	if err := os.WriteFile(file, text, 0o666); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, program, "-test.run=^"+regexp.QuoteMeta(tb.Name())+"$")
	cmd.Env = append(os.Environ(), inquiryVariable+"="+file)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %.200q", err, out)
	}
	text, err = os.ReadFile(file + ".answer")
	return string(text), err
}

// alike returns the nodes that are of a kind with an opcode, or the instructions that have its operands or its name but for digits.
func (t *tester) alike(typeName string, value int64) (others []int64) {
	if typeName != "Opcode" {
		return nil
	}
	op, first, count := runtime.Opcode(value), runtime.Opcode(1), int(runtime.FirstTargetNode)-1
	info := t.Desc.Instruction(op)
	if info != nil {
		first, count = runtime.FirstInstruction, len(t.Desc.Instructions)
	} else if op >= runtime.FirstTargetNode {
		first, count = runtime.FirstTargetNode, len(t.Desc.Nodes)
	}
	stem := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r <= '9' }), "")
	}
	sameClass := func(a, b runtime.OperandInfo) bool { return a.Class == b.Class }
	for other := first; other < first+runtime.Opcode(count); other++ {
		its := t.Desc.Instruction(other)
		if info == nil || stem(its.Name) == stem(info.Name) || slices.EqualFunc(its.Outs, info.Outs, sameClass) && slices.EqualFunc(its.Ins, info.Ins, sameClass) {
			others = append(others, int64(other))
		}
	}
	return others
}

// answer is all that the tests do when they are built with probes.
func (t *tester) answer(probed suspect.Probed) error {
	var q inquiry
	file := os.Getenv(inquiryVariable)
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &q)
	}
	if err != nil {
		return err
	}
	var cases []suspect.Case
	if q.Move != nil {
		for _, m := range append([]oracle.Move{*q.Move}, spread(t.Moves(), 4*neighbourTries)...) {
			cases = append(cases, func() suspect.Outcome { return outcome(oracle.Verdict{Failure: t.CheckMove(m), IsSelected: true}) })
		}
	} else {
		s, err := sample.Parse(t.Backend, q.Sample)
		if err != nil {
			return err
		}
		effort := oracle.Dogged
		for _, s := range append([]*sample.Sample{s}, t.neighbours(s)...) {
			cases = append(cases, t.caseOf(s, effort))
			effort = oracle.Light
		}
	}
	tracer := suspect.NewTracer(q.Sites)
	probed.TdgoProbeWith(tracer.Probe)
	var lines string
	for _, line := range tracer.Find(cases[0], cases[1:], q.IsCertain) {
		lines += "\nsuspect: " + line
	}
	return os.WriteFile(file+".answer", []byte(lines), 0o666)
}

func (t *tester) caseOf(s *sample.Sample, effort oracle.Effort) suspect.Case {
	return func() suspect.Outcome {
		v := t.Check(s, effort)
		if !t.Table.StatesMeanings {
			v.Unchecked = ""
		}
		return outcome(v)
	}
}

func outcome(v oracle.Verdict) suspect.Outcome {
	switch {
	case v.Failure != nil:
		return suspect.Fails
	case v.IsSelected && v.Unchecked == "":
		return suspect.Passes
	}
	return suspect.Inconclusive
}

// neighbours returns samples that are likely to run the hooks that s does: s with other
// constants and inputs, others of its kinds of node, each pseudo-instruction, and the examples.
func (t *tester) neighbours(s *sample.Sample) (samples []*sample.Sample) {
	has := func(op runtime.Opcode) bool {
		return slices.ContainsFunc(s.Nodes, func(n sample.Node) bool { return n.Op == op })
	}
	for i, value := range spread(t.Candidates(64), neighbourTries) {
		other := *s
		other.Nodes, other.Seed, other.Cost = slices.Clone(s.Nodes), uint64(i), 0
		for j := range other.Nodes {
			if n := &other.Nodes[j]; n.Op == runtime.Constant && (i+j)%4 != 0 {
				n.Imm = value
			}
		}
		if samples = append(samples, &other); i >= 8 && !has(runtime.Constant) {
			break
		}
	}
	var near, pseudos []invent.Aim
	for _, features := range []backend.Features{s.Features, t.Richest()[0]} {
		sub := t.Subtarget(features)
		for _, p := range t.Table.Patterns {
			if aim := (invent.Aim{Features: features, Pattern: p}); sub.Holds(p.Needs) && has(p.Source.Op.Number) {
				near = append(near, aim)
			} else if sub.Holds(p.Needs) && t.expands(p) {
				pseudos = append(pseudos, aim)
			}
		}
		for _, form := range sub.Promised() {
			if s.Legalizes && (has(form.Op) || slices.ContainsFunc(t.Table.LowerHooks, func(h *plain.Hook) bool { return h.Node.Number == form.Op })) {
				near = append(near, invent.Aim{Features: features, Form: form})
			}
		}
	}
	aims := spread(pseudos, neighbourTries/2)
	for near = spread(near, 2*neighbourTries); len(near) > 0 && len(aims) < 2*neighbourTries; {
		aims = append(aims, near...)
	}
	for i, aim := range aims {
		aim.Seed = uint64(i + 1)
		if other := t.Aimed(aim); other != nil {
			samples = append(samples, other)
		}
	}
	for _, example := range t.Table.Examples {
		if other, err := sample.Parse(t.Backend, example.Text); err == nil {
			samples = append(samples, other)
		}
	}
	return samples
}

// inOriginals turns each place in a copy of a hook file into that in the file which was written by hand.
func inOriginals(report string) string {
	return regexp.MustCompile(`\btdgo_hook_[^\s:]+:\d+`).ReplaceAllStringFunc(report, func(place string) string {
		name, number, _ := strings.Cut(place, ":")
		line, _ := strconv.Atoi(number)
		text, _ := os.ReadFile(name) // With no file, the place stays as it is.
		lines, _ := origin.Read(name, string(text))
		return lines.Place(line)
	})
}
