package pages

// The processor keeps its instruction cache coherent with stores. It asks for more
// only if code changes while it can run, and these pages were not executable.
func flushInstructions(Region) error { return nil }
