package codegen_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func frozenTexts(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../testdata/formats/*.fn")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(path)] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

// frozenHost returns an interpreter with what the samples refer to.
func frozenHost(t *testing.T, functions []*codegen.Function) *codegen.Interpreter {
	t.Helper()
	in := &codegen.Interpreter{
		Addresses: map[string]uint64{"data": 0x1000},
		Meanings:  map[runtime.Opcode]func([]uint64) uint64{runtime.FirstTargetNode: func(x []uint64) uint64 { return x[0] - x[1] }},
		Funcs: map[string]codegen.HostFunc{"host twice": {
			Signature: wordFunc(1), Call: func(_ context.Context, args, results []uint64) error { results[0] = 2 * args[0]; return nil },
		}},
	}
	data := make([]byte, 16)
	for i := range data {
		data[i] = 0x80 + byte(i)
	}
	if err := errors.Join(in.Define(functions...), in.Map(0x1000, data)); err != nil {
		t.Fatal(err)
	}
	return in
}

// The comments of a sample say what its functions give, as read and as written again.
func TestFrozenTextsKeepTheirMeaning(t *testing.T) {
	for file, text := range frozenTexts(t) {
		calls := regexp.MustCompile(`(?m)^// @(\S+)\((.*)\) (.*)$`).FindAllStringSubmatch(text, -1)
		if len(calls) == 0 {
			t.Errorf("%s says nothing of its meaning", file)
		}
		read := mustParse(t, text)
		for _, in := range []*codegen.Interpreter{frozenHost(t, read), frozenHost(t, mustParse(t, textOf(read)))} {
			for _, call := range calls {
				if got := outcomeOf(t, in, call[1], call[2]); got != call[3] {
					t.Errorf("%s: %s, but got %s", file, call[0], got)
				}
			}
		}
	}
}

func outcomeOf(t *testing.T, in *codegen.Interpreter, name, arguments string) string {
	t.Helper()
	var args []uint64
	for word := range strings.FieldsSeq(strings.ReplaceAll(arguments, ",", " ")) {
		arg, err := strconv.ParseUint(word, 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, arg)
	}
	results, err := in.Call(t.Context(), name, args...)
	if trap := (*codegen.TrapError)(nil); errors.As(err, &trap) {
		return fmt.Sprintf("traps %d !%d", trap.Code, trap.Tag)
	} else if err != nil {
		return err.Error()
	}
	return "= " + strings.ReplaceAll(strings.Trim(fmt.Sprintf("%#x", results), "[]"), " ", ", ")
}

// A new operation is part of the format, and needs a new sample.
func TestEveryOperationHasAFrozenText(t *testing.T) {
	var all string
	for _, text := range frozenTexts(t) {
		all += text
	}
	for op := runtime.EntryToken; op < runtime.FirstTargetNode; op++ {
		_, err := codegen.Parse("", fmt.Appendf(nil, "func @f() {\n%s\n}", op))
		isWord := err == nil || !strings.Contains(err.Error(), "there is no operation")
		if isWord && !regexp.MustCompile(`(\t|= )`+regexp.QuoteMeta(op.String())+`\s`).MatchString(all) {
			t.Errorf("no sample has %s", op)
		}
	}
}
