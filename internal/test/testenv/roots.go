package testenv

// A Root is the top file of one of LLVM 22.1.0's target descriptions.
type Root struct {
	Target   string
	Path     string // relative to LLVMSource
	Defs     int
	Patterns int // how many llvm-tblgen -gen-dag-isel prints
}

// Roots returns every description in LLVM 22.1.0 that has selection patterns.
func Roots() []Root {
	return []Root{
		{"BPF", "llvm/lib/Target/BPF/BPF.td", 33074, 270},
		{"RISCV", "llvm/lib/Target/RISCV/RISCV.td", 229680, 77521},
		{"X86", "llvm/lib/Target/X86/X86.td", 82452, 27412},
		{"AArch64", "llvm/lib/Target/AArch64/AArch64.td", 78054, 18002},
		{"AMDGPU", "llvm/lib/Target/AMDGPU/AMDGPU.td", 131023, 37701},
		{"R600", "llvm/lib/Target/AMDGPU/R600.td", 41138, 413},
		{"ARC", "llvm/lib/Target/ARC/ARC.td", 33250, 114},
		{"ARM", "llvm/lib/Target/ARM/ARM.td", 47652, 6889},
		{"AVR", "llvm/lib/Target/AVR/AVR.td", 33450, 164},
		{"CSKY", "llvm/lib/Target/CSKY/CSKY.td", 34607, 983},
		{"Hexagon", "llvm/lib/Target/Hexagon/Hexagon.td", 43501, 8172},
		{"Lanai", "llvm/lib/Target/Lanai/Lanai.td", 32868, 126},
		{"LoongArch", "llvm/lib/Target/LoongArch/LoongArch.td", 42516, 6766},
		{"M68k", "llvm/lib/Target/M68k/M68k.td", 34917, 968},
		{"MSP430", "llvm/lib/Target/MSP430/MSP430.td", 33102, 339},
		{"Mips", "llvm/lib/Target/Mips/Mips.td", 40298, 2692},
		{"NVPTX", "llvm/lib/Target/NVPTX/NVPTX.td", 45724, 5822},
		{"PPC", "llvm/lib/Target/PowerPC/PPC.td", 43261, 7675},
		{"Sparc", "llvm/lib/Target/Sparc/Sparc.td", 36136, 425},
		{"SystemZ", "llvm/lib/Target/SystemZ/SystemZ.td", 43946, 6046},
		{"VE", "llvm/lib/Target/VE/VE.td", 46069, 2960},
		{"WebAssembly", "llvm/lib/Target/WebAssembly/WebAssembly.td", 35272, 1739},
		{"XCore", "llvm/lib/Target/XCore/XCore.td", 32943, 203},
		{"Xtensa", "llvm/lib/Target/Xtensa/Xtensa.td", 33208, 125},
	}
}
