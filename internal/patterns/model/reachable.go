package model

import "slices"

// reachable returns first, and then what next leads to from those, nearest first. A cycle does no harm.
func reachable[T comparable](first []T, next func(T) []T) []T {
	all := slices.Clone(first)
	for i := 0; i < len(all); i++ {
		for _, x := range next(all[i]) {
			if !slices.Contains(all, x) {
				all = append(all, x)
			}
		}
	}
	return all
}
