include "edge/predicate-under-complexpattern.td"

//? (sub a (shl c 3)) => (SUBSH a c #3)
//? (sub a (shl b 3)) => !output 0 of shifted does not satisfy cheap
