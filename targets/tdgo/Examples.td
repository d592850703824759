// DAGs that come with a description. Only the generated tests use this. See docs/fuzzing.md.

#ifndef TDGO_EXAMPLES
#define TDGO_EXAMPLES

// The lines of a saved DAG. With a line such as "cost 2", the tests fail if
// selecting it takes more instructions than that.
class ExampleDAG<list<string> lines> {
  list<string> Lines = lines;
}

#endif
