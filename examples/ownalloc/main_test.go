package main

func Example() {
	main()
	// Output:
	// RISCV: 9d 89 33 c5 a5 20 08 41 33 45 a5 20 82 80
	// 	andi a1, a1, 7
	// 	sh2add a0, a1, a0
	// 	lw a0, 0(a0)
	// 	sh2add a0, a0, a0
	// 	ret
	// X86: 48 83 e6 07 48 63 04 b7 48 8d 04 80 c3
	// 	andq $7, %rsi
	// 	movslq (%rdi,%rsi,4), %rax
	// 	leaq (%rax,%rax,4), %rax
	// 	retq
}
