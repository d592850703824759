// Package nilcheck finds the nil pointer that an interface may hide.
package nilcheck

import "reflect"

// IsNil reports whether x is nil or a nil pointer.
func IsNil(x any) bool {
	v := reflect.ValueOf(x)
	return x == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
