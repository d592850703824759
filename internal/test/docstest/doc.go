// Package docstest holds the tests that keep the manual true: they run its
// commands, compare its code with the source, and follow its links and names.
// CONTRIBUTING.md lists the marks that say how a code block is checked.
package docstest
