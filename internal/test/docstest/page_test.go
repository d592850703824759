package docstest

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A page is what the tests need of a Markdown file.
type page struct {
	path    string // from the root of the repository, with slashes
	anchors []string
	links   []piece
	spans   []piece // code in backticks
	blocks  []block
}

// A piece is some text of a page.
type piece struct {
	place string // file:line
	text  string
}

// A block is a code block. Its fence reads: language mark=value.
type block struct {
	piece
	language, mark, value string
}

func parsePage(path string, source []byte) *page {
	p := &page{path: path}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // The walker has no error to give.
		if !entering {
			return ast.WalkContinue, nil
		}
		at := func(text []byte) piece {
			return piece{fmt.Sprintf("%s:%d", path, 1+bytes.Count(source[:max(n.Pos(), 0)], []byte("\n"))), string(text)}
		}
		switch n := n.(type) {
		case *ast.Heading:
			p.anchors = append(p.anchors, anchor(plainText(n, source)))
		case *ast.Link:
			p.links = append(p.links, at(n.Destination))
		case *ast.Image:
			p.links = append(p.links, at(n.Destination))
		case *ast.CodeSpan:
			p.spans = append(p.spans, at(plainText(n, source)))
		case *ast.CodeBlock:
			p.blocks = append(p.blocks, block{piece: at(n.Lines().Value(source)), language: "sh"})
		case *ast.FencedCodeBlock:
			b := block{piece: at(n.Lines().Value(source))}
			if n.Info != nil {
				var rest string
				b.language, rest, _ = strings.Cut(string(n.Info.Segment.Value(source)), " ")
				b.mark, b.value, _ = strings.Cut(rest, "=")
				b.value = strings.Trim(b.value, `"`)
			}
			p.blocks = append(p.blocks, b)
		}
		return ast.WalkContinue, nil
	})
	return p
}

func plainText(n ast.Node, source []byte) []byte {
	if leaf, ok := n.(*ast.Text); ok {
		return leaf.Value(source)
	}
	var all []byte
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all = append(all, plainText(child, source)...)
	}
	return all
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN_ -]`)

// anchor names a heading as GitHub does.
func anchor(heading []byte) string {
	return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(string(heading)), ""), " ", "-")
}
