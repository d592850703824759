package impl

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// A Host says how to read the features of the machines with one GOARCH.
type Host struct {
	Arch string
	Key  string // of a line in /proc/cpuinfo
	Base []Feature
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
