// Package x86 is the back end that tdgo generates from the x86-64 description
// in this folder, for those who would rather import it than generate their own.
//
// The zero [Subtarget] is x86-64-v1. [ParseSubtarget] and [HostSubtarget] give others.
package x86
