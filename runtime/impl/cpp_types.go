package impl

import "github.com/tdgo/tdgo/runtime"

func typeInfo(dag *runtime.DAG, t runtime.MVT) *runtime.TypeInfo {
	if info := dag.Description().Type(t); info != nil {
		return info
	}
	return &runtime.TypeInfo{}
}

// CppIsNamed reports whether TableGen calls a type so.
func CppIsNamed(dag *runtime.DAG, t runtime.MVT, name string) bool {
	return typeInfo(dag, t).Name == name
}

// CppBits returns the width of a type, or its least if it is scalable.
func CppBits(dag *runtime.DAG, t runtime.MVT) int64 { return int64(typeInfo(dag, t).Bits) }

// CppLanes returns those of a vector, and 0 for a scalar.
func CppLanes(dag *runtime.DAG, t runtime.MVT) uint32 { return uint32(typeInfo(dag, t).Lanes) }

// CppScalar returns the type of a vector's lanes, and any other type as it is.
func CppScalar(dag *runtime.DAG, t runtime.MVT) runtime.MVT {
	if info := typeInfo(dag, t); info.Lanes > 0 {
		return info.Element
	}
	return t
}

// CppIsInteger reports whether a type is an integer or a vector of them.
func CppIsInteger(dag *runtime.DAG, t runtime.MVT) bool {
	return typeInfo(dag, CppScalar(dag, t)).Kind == runtime.Integer
}

// CppIsFloat reports whether a type is a float or a vector of them.
func CppIsFloat(dag *runtime.DAG, t runtime.MVT) bool {
	return typeInfo(dag, CppScalar(dag, t)).Kind == runtime.Float
}

// CppIntegerType returns the integer of a width up to 64, or NoType.
func CppIntegerType(bits uint32) runtime.MVT {
	for t := runtime.I1; t <= runtime.I64; t++ {
		if t.Bits() == int(bits) {
			return t
		}
	}
	return runtime.NoType
}
