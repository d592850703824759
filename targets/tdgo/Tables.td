// What a description says so that it can be printed and encoded, and so that
// its features can be chosen at run time. See docs/encoding.md and docs/new-target.md.

#ifndef TDGO_TABLES
#define TDGO_TABLES

// Features.

// A further name for some features, such as "g".
class FeatureSet<string name, list<SubtargetFeature> features> {
  string Name = name;
  list<SubtargetFeature> Features = features;
}

// A name that a feature string starts with, such as "rv64" or "x86-64-v3".
class BaseFeatureSet<string name, list<SubtargetFeature> features>
    : FeatureSet<name, features> {
  bit TakesLetters = false; // One-letter names may follow at once, as in "rv64gc".
}

// On a host with this GOARCH, the features are those of base and those named
// in the line of /proc/cpuinfo with this key.
class Host<string goarch, string key, BaseFeatureSet base> {
  string GoArch = goarch;
  string Key = key;
  BaseFeatureSet Base = base;
}

// Printing and encoding.

// One def of this class turns on the encoder.
class Assembler {
  bit IsBigEndian = false; // The order of the bytes of Inst.

  string RegisterPrefix = "";
  RegAltNameIndex RegisterNames = NoRegAltName;
  string ImmediatePrefix = "";
  // The address of the instruction. If it is ".", the number 8 in an operand of
  // type OPERAND_PCREL prints as ".+8"; if it is empty, as "8".
  string Here = ".";

  // Whether an instruction that cannot be printed or encoded is an error in the
  // description. If not, it is refused at run time.
  bit IsComplete = true;

  // Whether to generate the test that no two instructions have the same bytes.
  bit HasDistinctEncodings = true;
}

// Mix-ins of an operand. An immediate that is encoded needs an ImmRange,
// ImmNames or ValueEncodedBy, or to be an ImmLeaf; it must satisfy all it has.

// The multiples of step, a power of two, from min to max.
class ImmRange<int min, int max, int step = 1> {
  int Min = min;
  int Max = max;
  int Step = step;
}
class SignedImm<int width, int step = 1>
    : ImmRange<!shl(-1, !sub(width, 1)), !sub(!shl(1, !sub(width, 1)), 1), step>;
class UnsignedImm<int width, int step = 1> // Of up to 63 bits.
    : ImmRange<0, !sub(!shl(1, width), 1), step>;

// The value i prints as names[i]. A value whose name is "?" or absent is refused.
class ImmNames<list<string> names> {
  list<string> Names = names;
}

// A RegisterOperand that may be NoReg, which prints as nothing and encodes as 0.
class OptionalRegister;

// A Go method prints the operand, given its parts and the m of ${name:m}:
//
//   func (s *Selector) Method(text []byte, parts []isel.Operand, modifier string) []byte
class PrintedBy<string method> {
  string PrintHook = method;
}

// A Go method gives the bits of an immediate's field, or refuses the value:
//
//   func (s *Selector) Method(value int64) (bits uint64, ok bool)
class ValueEncodedBy<string method> {
  string ValueHook = method;
}

// The value goes into its field as it is, whatever its C++ EncoderMethod.
class EncodedAsIs;

// A mix-in of an instruction: a Go method encodes it, once its operands have
// been checked. The generated struct Format holds the named fields of its record.
//
//   func (s *Selector) Method(code []byte, instr *isel.Instr, format Format) ([]byte, error)
class EncodedBy<string method, list<string> fields = []> {
  string EncodeHook = method;
  list<string> FormatFields = fields;
}

// What the generated test of the encoder must allow.

// Any two of these may have the same bytes, or one may start with the other's.
class SharedEncoding<list<Instruction> instructions> {
  list<Instruction> Instructions = instructions;
}

// The bytes of an instruction need not tell the values of this operand apart.
class LossyOperand<Instruction of, string name> {
  Instruction Of = of;
  string Name = name;
}

#endif
