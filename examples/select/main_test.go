package main

func Example() {
	main()
	// Output:
	// Before:
	// t2: i64,ch = CopyFromReg entry, %0
	// t5: i64 = imm 16
	// t6: i64 = add t2, t5
	// t7: i64,ch = load<i64> entry, t6
	// t4: i64,ch = CopyFromReg entry, %1
	// t8: i64 = imm 5
	// t9: i64 = mul t4, t8
	// t10: i64 = add t7, t9
	// t11: ch = store<i64> t7:1, t10, t2
	//
	// After:
	// t2: i64,ch = CopyFromReg entry, %0
	// t7: i64,ch = LD<i64> t2, 16, entry
	// t4: i64,ch = CopyFromReg entry, %1
	// t8: i64 = ADDI X0, 5
	// t9: i64 = MUL t4, t8
	// t10: i64 = ADD t7, t9
	// t11: ch = SD<i64> t10, t2, 0, t7:1
}
