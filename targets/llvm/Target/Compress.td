// Shorter encodings.

#ifndef TDGO_PRELUDE_COMPRESS
#define TDGO_PRELUDE_COMPRESS

// An instruction that matches input is encoded as output, if the predicates hold.
class CompressPat<dag input, dag output, list<Predicate> predicates = []> {
  dag Input = input;
  dag Output = output;
  list<Predicate> Predicates = predicates;
  bit isCompressOnly = false;
}

#endif
