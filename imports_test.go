package tdgo_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

const (
	module      = "github.com/tdgo/tdgo"
	importsPage = "docs/architecture.md"
	testHelpers = "internal/test"
)

// A row of the table says what some folders, and the packages below them, may import.
type row struct {
	folders, mayImport []string
	isForAnyone        bool
}

var quoted = regexp.MustCompile("`([^`]+)`")

func namesIn(cell string) (names []string) {
	for _, match := range quoted.FindAllStringSubmatch(cell, -1) {
		names = append(names, match[1])
	}
	return names
}

// readTable returns the row of each folder in the page's section on packages.
func readTable(t *testing.T) map[string]*row {
	t.Helper()
	page, err := os.ReadFile(importsPage)
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	table := map[string]*row{".": {folders: []string{"."}}}
	for line := range strings.Lines(section) {
		if cells := strings.Split(line, "|"); len(cells) == 5 {
			r := &row{namesIn(cells[1]), namesIn(cells[3]), strings.Contains(cells[3], "anyone")}
			for _, folder := range r.folders {
				table[folder] = r
			}
		}
	}
	return table
}

// folderOf returns the longest folder of the table that holds a package. Failing
// that, it returns the package's own folder, or the path of another module's.
func folderOf(table map[string]*row, importPath string) string {
	own := path.Join(".", strings.TrimPrefix(importPath, module))
	for folder := own; folder != "."; folder = path.Dir(folder) {
		if table[folder] != nil {
			return folder
		}
	}
	return own
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

func isTestHelper(importPath string) bool {
	return strings.HasPrefix(importPath, module+"/"+testHelpers+"/") || strings.Contains(importPath, "/internal/") && strings.HasSuffix(importPath, "test")
}

// TestImports holds the code to the table, and the table to the code: it allows nothing that is not needed.
func TestImports(t *testing.T) {
	table := readTable(t)
	needed := map[*row][]string{}
	listed := testenv.Run(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		if isTestHelper(paths[0]) {
			continue
		}
		from := folderOf(table, paths[0])
		r := table[from]
		if r == nil {
			t.Errorf("%s is not in the table of %s", from, importsPage)
			continue
		}
		for _, imported := range slices.DeleteFunc(paths[1:], isStandard) {
			to := folderOf(table, imported)
			i := slices.IndexFunc(r.mayImport, func(name string) bool { return name == to || !isStandard(name) && strings.HasPrefix(to, name+"/") })
			switch {
			case isTestHelper(imported):
				t.Errorf("%s imports %s, which is only for tests", paths[0], imported)
			case i >= 0:
				needed[r] = append(needed[r], r.mayImport[i])
			case to == from, table[to] != nil && table[to].isForAnyone && len(r.mayImport) > 0:
			default:
				t.Errorf("%s imports %s, which %s does not allow", paths[0], to, importsPage)
			}
		}
	}
	for folder, r := range table {
		for _, name := range r.mayImport {
			if !slices.Contains(needed[r], name) {
				t.Errorf("%s lets %s import %s, which it does not need", importsPage, folder, name)
			}
		}
	}
}
