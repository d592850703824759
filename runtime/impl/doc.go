// Package impl is what the code that tdgo generates calls. Nothing else should
// import it: the Selector of a generated package has the methods that users call.
//
// Generated files are checked in, so those of an earlier release keep working
// with this package. It has these parts:
//
//   - Selecting: a [Rewriter] builds results, and functions such as [IsSplat] test nodes.
//   - Legalizing: a [Legalizer] follows a [LegalTable].
//   - Explaining: a [PatternTable] tries the patterns one by one.
//   - Machine code: [Rules] check instructions, an [Encoder] gives their bytes and a [Printer] their text.
//   - Features: a [Catalog] reads feature strings, and asks the host.
//   - Translated C++: the functions that start with Cpp answer what a block asks of
//     LLVM's classes. A node is passed as one of its values, and the null pointer as the
//     zero SDValue, of which every question has a harmless answer. Enumerations have LLVM's numbers.
package impl

// TooOldRuntimeIfUndefinedV1 is named by generated code, so that building it
// against an older runtime fails with a message that says why.
const TooOldRuntimeIfUndefinedV1 = true
