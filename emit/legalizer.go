package emit

// legalizerParts returns the parts that say what is legal.
func (b *Backend) legalizerParts() []part { return nil }
