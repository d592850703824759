package value

// A Symbol is an interned name.
type Symbol uint32

// Mask returns the bit that stands for the variable called name. Template
// arguments, which are most of what is substituted, have bits of their own.
func (name Symbol) Mask() Mask {
	const plainBits, argumentBits = 16, 46
	if name&1 == 0 {
		return 1 << (name >> 1 % plainBits)
	}
	return 1 << (plainBits + name>>1%argumentBits)
}

// Symbol returns the symbol of a field or a local variable.
func (s *Store) Symbol(name string) Symbol { return s.symbol(name, 0) }

// ArgumentSymbol returns the symbol of a template argument, such as "Class:arg".
func (s *Store) ArgumentSymbol(qualifiedName string) Symbol { return s.symbol(qualifiedName, 1) }

func (s *Store) symbol(name string, isArgument Symbol) Symbol {
	symbol, ok := s.symbols[name]
	if !ok {
		s.Allocate(64 + len(name))
		s.noteName(len(name))
		symbol = Symbol(len(s.symbolNames))<<1 | isArgument
		s.symbols[name] = symbol
		s.symbolNames = append(s.symbolNames, name)
	}
	return symbol
}

// LookupSymbol returns the symbol of a name, if there is one.
func (s *Store) LookupSymbol(name string) (Symbol, bool) {
	symbol, ok := s.symbols[name]
	return symbol, ok
}

// SymbolName returns the text of a symbol.
func (s *Store) SymbolName(symbol Symbol) string { return s.symbolNames[symbol>>1] }
