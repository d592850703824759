// Package preorder walks trees.
package preorder

// Walk yields n and the nodes below it, parents first, until yield returns
// false. It reports whether it came to the end.
func Walk[N any](n N, children func(N) []N, yield func(N) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range children(n) {
		if !Walk(child, children, yield) {
			return false
		}
	}
	return true
}
