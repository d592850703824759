// Package install knows where the running generator came from, and which
// commands give a user's module a runtime to match.
package install

import (
	"path/filepath"
	"runtime"
	"runtime/debug"
)

const (
	// Module is the path of tdgo's module.
	Module = "github.com/tdgo/tdgo"

	command = Module + "/gen/tdgo"
	// noVersion is what a build records for code that it took from a folder.
	noVersion = "(devel)"
)

// An Origin says where a copy of tdgo's module came from.
type Origin struct {
	Version      string // empty if it has none
	IsDownloaded bool   // so go get can have that version too
	Revision     string // the commit of the clone that it was built in
	Dir          string // the folder that it was built from, if that is known
	Go           string // the version that built it
}

// Running returns the origin of the tdgo that is in this program.
func Running() Origin {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{GoVersion: runtime.Version()}
	}
	_, thisFile, _, _ := runtime.Caller(0)
	return originOf(info, thisFile)
}

func originOf(info *debug.BuildInfo, thisFile string) Origin {
	o, module := Origin{Go: info.GoVersion}, new(debug.Module)
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == Module {
			module = m
		}
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" && module == &info.Main && module.Replace == nil {
			o.Revision = setting.Value
		}
	}
	// The version that a replaced module is required at says nothing of it.
	if module.Replace != nil {
		if module = module.Replace; module.Version == noVersion || module.Version == "" {
			o.Dir = module.Path
		}
	}
	if module.Version != noVersion {
		o.Version = module.Version
	}
	o.IsDownloaded = o.Version != "" && o.Revision == "" && module.Path == Module
	// A build with -trimpath leaves no path of the machine.
	if (o.Version == "" || o.Revision != "") && filepath.IsAbs(thisFile) {
		o.Dir = filepath.Join(thisFile, "../../../..")
	}
	return o
}

// String is what tdgo -version prints after its name.
func (o Origin) String() string {
	text := o.Version
	if text == "" {
		text = noVersion
	}
	if o.Dir != "" {
		text += " from " + o.Dir
	}
	return text + ", built with " + o.Go
}
