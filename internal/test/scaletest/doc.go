// Package scaletest holds the benchmarks that run the tdgo command beside llvm-tblgen.
package scaletest
