package read

import (
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// block returns the code in a field, or nil if there is none.
func (r *reader) block(def *tdfront.Record, field string) *model.Block {
	literal, _ := def.Value(field).(tdfront.String)
	if literal.Text == "" {
		return nil
	}
	if !literal.Pos.IsValid() {
		literal.Pos = def.Pos()
	}
	return &model.Block{
		Text:     literal.Text,
		Pos:      literal.Pos,
		Literal:  literal,
		Language: r.language(literal.Pos.File()),
	}
}

func (r *reader) language(file *tdfront.File) code.Language {
	language, ok := r.languages[file]
	if !ok {
		for line := range strings.Lines(file.Text()) {
			// Go's own directives have no space after the slashes.
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "//"); ok && strings.TrimSpace(comment) == "tdgo:go" {
				language = code.Go
			}
		}
		r.languages[file] = language
	}
	return language
}
