package emit

// tableParts returns the parts that print and encode instructions.
func (b *Backend) tableParts() []part { return nil }
