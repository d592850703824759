package impl

import (
	"fmt"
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
