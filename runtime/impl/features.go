package impl

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tdgo/tdgo/internal/suggest"
)

// A Catalog lists the features of a target and the names that choose them.
type Catalog struct {
	Implies [][]Feature // for each feature
	Names   []Name
	Hosts   []Host
}

// A Feature is an index in Catalog.Implies.
type Feature uint32

// A Name is a word of a feature string. Several may have the same text.
type Name struct {
	Text         string // in lower case
	Features     []Feature
	IsBase       bool // it can only come first
	TakesLetters bool
	Processor    int // if not 0, it names this processor
}

// A Host says how to read the features of the machines with one GOARCH.
type Host struct {
	Arch string
	Key  string // of a line in /proc/cpuinfo
	Base []Feature
}

// A Choice is a set of features, and a processor or 0.
type Choice struct {
	Has       []bool // for each Feature
	Processor int
}

func (c *Catalog) newChoice() Choice { return Choice{Has: make([]bool, len(c.Implies))} }

func (c *Catalog) add(choice Choice, features []Feature) {
	for _, f := range features {
		if !choice.Has[f] {
			choice.Has[f] = true
			c.add(choice, c.Implies[f])
		}
	}
}

// remove takes away features, and those that imply them.
func (c *Catalog) remove(choice Choice, features []Feature) {
	for _, f := range features {
		if !choice.Has[f] {
			continue
		}
		choice.Has[f] = false
		for other, implied := range c.Implies {
			if slices.Contains(implied, f) {
				c.remove(choice, []Feature{Feature(other)})
			}
		}
	}
}

func (c *Catalog) lookUp(text string) []Name {
	var names []Name
	for _, name := range c.Names {
		if name.Text == text {
			names = append(names, name)
		}
	}
	return names
}

// words cuts a feature string into what should be names, each with any sign.
func (c *Catalog) words(text string) []string {
	var words []string
	versioned := false
	for item := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		parts := []string{item}
		if _, name := cutSign(item); c.lookUp(name) == nil {
			parts = strings.Split(item, "_")
		}
		for _, word := range parts {
			base, letters := c.cutBase(word)
			switch {
			case base != "" && len(words) == 0 && (letters == "" || c.lookUp(word) == nil):
				words, versioned = append(words, base), true
				for letters != "" {
					_, size := utf8.DecodeRuneInString(letters)
					words, letters = append(words, letters[:size]), skipVersion(letters[size:])
				}
			case versioned && c.lookUp(word) == nil:
				words = append(words, trimVersion(word))
			default:
				words = append(words, word)
			}
		}
	}
	return words
}

// cutBase finds the longest name at the start of word that letters may follow.
func (c *Catalog) cutBase(word string) (base, letters string) {
	for _, name := range c.Names {
		if name.TakesLetters && len(name.Text) > len(base) && strings.HasPrefix(word, name.Text) {
			base = name.Text
		}
	}
	return base, word[len(base):]
}

func cutSign(word string) (removes bool, name string) {
	if name, ok := strings.CutPrefix(word, "-"); ok {
		return true, name
	}
	return false, strings.TrimPrefix(word, "+")
}

const digits = "0123456789"

// skipVersion removes a version such as 2p1 from the start of text.
func skipVersion(text string) string {
	rest := strings.TrimLeft(text, digits)
	minor, ok := strings.CutPrefix(rest, "p")
	if after := strings.TrimLeft(minor, digits); ok && rest != text && after != minor {
		return after
	}
	return text
}

// trimVersion removes one from the end.
func trimVersion(text string) string {
	rest := strings.TrimRight(text, digits)
	major, ok := strings.CutSuffix(rest, "p")
	if before := strings.TrimRight(major, digits); ok && rest != text && before != major {
		return before
	}
	return text
}

// Parse reads a string such as "rv64gc_zba" or "x86-64-v2,+bmi2,-popcnt".
func (c *Catalog) Parse(text string) (Choice, error) {
	choice, words := c.newChoice(), c.words(text)
	if err := c.checkStart(words); err != nil {
		return Choice{}, fmt.Errorf("features %q: %w", text, err)
	}
	for i, word := range words {
		if err := c.apply(&choice, word, i == 0); err != nil {
			return Choice{}, fmt.Errorf("features %q: %w", text, err)
		}
	}
	return choice, nil
}

// checkStart asks for a base first, if the target has any. A processor with features will do.
func (c *Catalog) checkStart(words []string) error {
	first := ""
	if len(words) > 0 {
		first = words[0]
	}
	var bases []string
	for _, name := range c.Names {
		if name.Text == first && (name.IsBase || name.Processor != 0 && len(name.Features) > 0) {
			return nil
		}
		if name.IsBase {
			bases = append(bases, name.Text)
		}
	}
	if len(bases) == 0 {
		return nil
	}
	return fmt.Errorf("must start with one of %s%s", strings.Join(bases, ", "), suggest.Hint(first, slices.Values(bases)))
}

func (c *Catalog) apply(choice *Choice, word string, isFirst bool) error {
	removes, text := cutSign(word)
	names := c.lookUp(text)
	if names == nil {
		var known []string
		for _, name := range c.Names {
			known = append(known, name.Text)
		}
		return fmt.Errorf("no feature or processor is named %q%s", text, suggest.Hint(text, slices.Values(known)))
	}
	applied := false
	for _, name := range names {
		switch {
		case name.IsBase && !isFirst, name.Processor != 0 && text != word:
			continue
		case name.Processor != 0:
			choice.Processor = name.Processor
			if isFirst {
				c.add(*choice, name.Features)
			}
		case removes:
			c.remove(*choice, name.Features)
		default:
			c.add(*choice, name.Features)
		}
		applied = true
	}
	switch {
	case applied:
		return nil
	case names[0].IsBase:
		return fmt.Errorf("%s can only come first", text)
	}
	return fmt.Errorf("%s is a processor, and takes no sign", text)
}

const cpuinfoPath = "/proc/cpuinfo"

// Host returns the features of the machine that runs the program.
func (c *Catalog) Host() (Choice, error) {
	choice, err := c.host(runtime.GOARCH, func() ([]byte, error) { return os.ReadFile(cpuinfoPath) })
	if err != nil {
		return Choice{}, fmt.Errorf("cannot tell the features of this %s/%s host: %w; name them with ParseSubtarget", runtime.GOOS, runtime.GOARCH, err)
	}
	return choice, nil
}

func (c *Catalog) host(arch string, readCPUInfo func() ([]byte, error)) (Choice, error) {
	i := slices.IndexFunc(c.Hosts, func(h Host) bool { return h.Arch == arch })
	if i < 0 {
		return Choice{}, fmt.Errorf("the target has no Host record for %s", arch)
	}
	host := c.Hosts[i]
	info, err := readCPUInfo()
	if err != nil {
		return Choice{}, err
	}
	// A thread may move between cores, so it can count only on what all of them have.
	var common Choice
	previous := ""
	for line := range strings.Lines(string(info)) {
		key, value, _ := strings.Cut(line, ":")
		if strings.TrimSpace(key) != host.Key || line == previous {
			continue
		}
		core := c.core(host, value)
		for f, has := range common.Has {
			core.Has[f] = core.Has[f] && has
		}
		common, previous = core, line
	}
	if previous == "" {
		return Choice{}, fmt.Errorf("%s has no %s line", cpuinfoPath, host.Key)
	}
	return common, nil
}

// core reads the line of one core, in which unknown names are no fault.
func (c *Catalog) core(host Host, line string) Choice {
	choice := c.newChoice()
	c.add(choice, host.Base)
	words := strings.Fields(line)
	if len(words) == 1 { // an ISA string; a list's words are whole, so avx512_bf16 is not bf16
		words = c.words(line)
	}
	for _, word := range words {
		for _, name := range c.lookUp(word) {
			if name.Processor == 0 {
				c.add(choice, name.Features)
			}
		}
	}
	return choice
}
