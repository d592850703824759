// Package oracle holds the tests that compare patterns with the matcher table
// of llvm-tblgen -gen-dag-isel. They need that tool, and most need LLVM's sources.
package oracle
