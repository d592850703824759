// Package legalize rewrites a DAG until a target can select all of it.
//
// A [Combiner] simplifies, with what [KnownBits] can prove. A [Legalizer] then
// expands each [Form] that the target lacks, by the [Plan] that a [LegalTable]
// gives for one subtarget. Generated code reaches it through runtime/impl, whose
// aliases make the exported fields and methods of Form, LegalTable, Fact and
// Promise a part of the public API.
package legalize
