include "edge/inner-glue-node-slots.td"

//? (store (subc a b) p) => (SUBST<> a b p)
