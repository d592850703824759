package exectest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"github.com/tdgo/tdgo/runtime"
)

// headers returns those of an executable whose one segment is the whole file.
func (p *program) headers(entry, size int) []byte {
	const permissions = uint32(elf.PF_R | elf.PF_W | elf.PF_X)
	ident := [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)}
	var out bytes.Buffer
	// Writing fixed-size structs to a buffer cannot fail.
	if p.Pointer == runtime.I64 {
		_ = binary.Write(&out, binary.LittleEndian, elf.Header64{
			Ident: ident, Type: uint16(elf.ET_EXEC), Machine: uint16(p.ELF), Version: 1,
			Entry: uint64(entry), Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: 1,
		})
		_ = binary.Write(&out, binary.LittleEndian, elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: permissions, Vaddr: imageAddress, Filesz: uint64(size), Memsz: uint64(size), Align: 0x1000,
		})
		return out.Bytes()
	}
	ident[elf.EI_CLASS] = byte(elf.ELFCLASS32)
	_ = binary.Write(&out, binary.LittleEndian, elf.Header32{
		Ident: ident, Type: uint16(elf.ET_EXEC), Machine: uint16(p.ELF), Version: 1,
		Entry: uint32(entry), Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: 1,
	})
	_ = binary.Write(&out, binary.LittleEndian, elf.Prog32{
		Type: uint32(elf.PT_LOAD), Flags: permissions, Vaddr: imageAddress, Filesz: uint32(size), Memsz: uint32(size), Align: 0x1000,
	})
	return out.Bytes()
}
