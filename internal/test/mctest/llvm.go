package mctest

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// An outcome is what llvm-mc makes of a sample.
type outcome struct {
	code      []byte
	complaint string
}

func (c *comparison) run(input []byte, args ...string) (stdout, stderr []byte, err error) {
	var complaints bytes.Buffer
	cmd := exec.CommandContext(c.Context(), testenv.Tool(c, llvmMC), append(args, "-triple="+c.Triple, "-mattr="+c.Features)...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	stdout, err = cmd.Output()
	if bytes.Contains(complaints.Bytes(), []byte("not a recognized feature")) {
		c.Fatalf("%s: %.2000s", llvmMC, &complaints)
	}
	return stdout, complaints.Bytes(), err
}

var errorLine = regexp.MustCompile(`(?m)^(?:<stdin>|\{standard input\}):(\d+):(?:\d+: e| E)rror: (.*)`)

// assemble gives all the samples to the assembler at once, and again without those that it refuses.
func (c *comparison) assemble(samples []sample) []outcome {
	outcomes := make([]outcome, len(samples))
	for len(samples) > 0 {
		source := []byte(c.header)
		sampleAt := make([]int, strings.Count(c.header, "\n")) // for each line
		for i, s := range samples {
			text := s.text
			if outcomes[i].complaint != "" {
				text = ""
			}
			source = fmt.Appendf(source, "%s%d: %s\n", labelPrefix, i, text)
			for range 1 + strings.Count(text, "\n") {
				sampleAt = append(sampleAt, i)
			}
		}
		object, stderr, err := c.object(fmt.Appendf(source, "%s%d:\n", labelPrefix, len(samples))) // Padding may follow.
		if err == nil {
			c.cut(object, outcomes)
			break
		}
		progress := false
		for _, match := range errorLine.FindAllSubmatch(stderr, -1) {
			line, _ := strconv.Atoi(string(match[1]))
			if o := &outcomes[sampleAt[min(line, len(sampleAt))-1]]; o.complaint == "" {
				o.complaint, progress = string(match[2]), true
			}
		}
		if !progress {
			c.Fatalf("%s: %v\n%.2000s", c.assembler, err, stderr)
		}
	}
	return outcomes
}

func (c *comparison) object(source []byte) (object, stderr []byte, err error) {
	if c.assembler == llvmMC {
		return c.run(source, "-filetype=obj", "-o", "-")
	}
	path := filepath.Join(c.TempDir(), "samples.o")
	cmd := exec.CommandContext(c.Context(), testenv.Tool(c, c.assembler), "-o", path)
	cmd.Stdin = bytes.NewReader(source)
	if stderr, err = cmd.CombinedOutput(); err == nil {
		object, err = os.ReadFile(path)
	}
	return object, stderr, err
}

const labelPrefix = "case"

// cut gives each outcome the code from its label to the next.
func (c *comparison) cut(object []byte, outcomes []outcome) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		c.Fatal(err)
	}
	code, err := file.Section(".text").Data()
	if err != nil {
		c.Fatal(err)
	}
	symbols, err := file.Symbols()
	if err != nil {
		c.Fatal(err)
	}
	starts := append(make([]uint64, len(outcomes)), uint64(len(code)))
	for _, symbol := range symbols {
		if i, err := strconv.Atoi(strings.TrimPrefix(symbol.Name, labelPrefix)); err == nil {
			starts[i] = symbol.Value
		}
	}
	for i := range outcomes {
		outcomes[i].code = code[starts[i]:starts[i+1]]
	}
}

// disassemble returns the lines that each code decodes to. As that can be any
// number, the codes are kept apart by another, the separator.
func (c *comparison) disassemble(codes [][]byte, separator []byte) [][]string {
	var all [][]byte
	for _, code := range codes {
		all = append(all, code, separator)
	}
	mark, lines := c.decode([][]byte{separator}), c.decode(all)
	var texts [][]string
	for start, i := 0, 0; len(mark) > 0 && i+len(mark) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(mark)], mark) {
			texts, start = append(texts, lines[start:i]), i+len(mark)
			i = start - 1
		}
	}
	if len(texts) != len(codes) {
		c.Fatalf("%s decoded %d of %d instructions", llvmMC, len(texts), len(codes))
	}
	return texts
}

func (c *comparison) decode(codes [][]byte) (lines []string) {
	var input []byte
	for _, code := range codes {
		input = fmt.Appendf(input, "[% #x]\n", code)
	}
	// Bytes that do not decode make llvm-mc fail, and show as missing lines.
	out, _, _ := c.run(input, "-disassemble")
	for line := range strings.Lines(string(out)) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && line != ".text" {
			lines = append(lines, line)
		}
	}
	return lines
}
