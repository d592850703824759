package main

import (
	"flag"
	"regexp"
	"strings"
	"testing"
)

func TestUsageFitsAScreenAndHasEveryFlag(t *testing.T) {
	if lines := strings.Count(usage, "\n"); lines >= 24 {
		t.Errorf("the usage has %d lines", lines)
	}
	if long := regexp.MustCompile(`.{81,}`).FindString(usage); long != "" {
		t.Errorf("this is past 80 columns: %s", long)
	}
	new(command).flags().VisitAll(func(f *flag.Flag) {
		if f.Name != "h" && !regexp.MustCompile(` -`+f.Name+`[\s,=]`).MatchString(usage) {
			t.Errorf("the usage lacks -%s", f.Name)
		}
	})
}
