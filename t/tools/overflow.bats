#!/usr/bin/env bats
# A weight or a sum that stops at the limit draws one warning. A count that was there already does not.

load ../helpers

BIG=10000000000000000000 # more than half of 2^64

overflows() { warns 'counter overflow' "$@"; }

# weight_overflows LINE...: in lines and in a binary file, by each tool.
weight_overflows() {
	local file
	put "$@" >lines
	ok prof-encode -o binary lines
	for file in lines binary; do
		overflows prof-decode -w "2,$file"
		overflows prof-merge -w "2,$file"
		overflows prof-merge --damaged=skip -w "2,$file"
		overflows prof-encode -o out -w "2,$file"
	done
}

# both_overflow LINE...: a weight does, and so does a sum, on one thread or two.
both_overflow() {
	local file
	weight_overflows "$@"
	for file in lines binary; do
		overflows prof-merge -j 1 "$file" "$file"
		overflows prof-merge -j 2 "$file" "$file"
		overflows prof-encode -o out "$file" "$file"
	done
}

@test "overflow: counters" {
	both_overflow "f func 0x1 ir $BIG"
}

@test "overflow: call targets" {
	both_overflow 'f func 0x1 ir,icall=1 1' "f icall 0x1 0 $BIG f"
}

@test "overflow: sizes of memory operations" {
	both_overflow 'f func 0x1 ir,memop=1 1' "f memop 0x1 0 $BIG 8"
}

@test "overflow: sample totals" {
	both_overflow "f sample . afdo $BIG 0"
}

@test "overflow: sample heads" {
	both_overflow "f sample . afdo 1 $BIG"
}

@test "overflow: sample lines" {
	both_overflow 'f sample . afdo 1 0' "f line . 1 $BIG"
}

@test "overflow: sampled calls" {
	both_overflow 'f sample . afdo 1 0' 'f line . 1 1' "f call . 1 $BIG g"
}

@test "overflow: heap totals" {
	weight_overflows "f alloc .:1/2 - 1 $BIG 10 1"
	overflows prof-merge --sum-heap lines lines
	prints "f alloc .:1/2 - 2 $MAX 20 2"
	ok prof-merge lines lines
}

@test "overflow: data accesses" {
	both_overflow 'f alloc .:1/2 memprof=4 1 8 10 1' "table access - - $BIG"
}

@test "overflow: raw files" {
	overflows prof-decode -w "$BIG,$RUN"
	overflows prof-merge -w "$BIG,$RUN"
	overflows prof-encode -o out -w "$BIG,$RUN"
	# The largest counter is 5000, so each product fits and only their sum does not.
	ok prof-merge -w "2000000000000000,$RUN"
	overflows prof-merge -w "2000000000000000,$RUN" -w "2000000000000000,$RUN"
}

@test "overflow: a counter overflows at 2^64-2, which still fits in 64 bits" {
	both_overflow 'f func 0x1 ir 9223372036854775807'
	overflows prof-merge lines lines
	prints "f func $H1 ir $CAP"
}

@test "overflow: --strict makes it an error" {
	put "f func 0x1 ir $BIG" >in
	exits 1 prof-encode --strict -o out in in
	mentions 'counter overflow'
	[ ! -e out ]
}

@test "overflow: a count at the limit that nothing changes draws no warning" {
	local file
	put "f func 0x1 ir,memop=1 $CAP" "f memop 0x1 0 $MAX 8" >counters
	put "f sample . afdo $MAX $MAX" "f line . 1 $MAX" "f call . 1 $MAX g" >samples
	put "f alloc .:1/2 memprof=4 1 $MAX 10 1" "table access - - $MAX" >heap
	for file in counters samples heap; do
		ok prof-encode -o "$file.binary" "$file"
	done
	for file in {counters,samples,heap}{,.binary}; do
		ok prof-decode -w "1,$file"
		ok prof-merge --sum-heap "$file"
		ok prof-encode -o out -w "1,$file"
	done
}

@test "overflow: a sum or a product that just reaches the limit draws no warning" {
	put "f func 0x1 ir $CAP 18446744073709551612" 'f func 0x1 ir 0 1' >in
	ok prof-merge in
	prints "f func $H1 ir $CAP $CAP"
	put 'f sample . afdo 6148914691236517205 0' >in
	ok prof-merge -w 3,in
	prints "f sample . afdo $MAX 0"
}

@test "overflow: the sums of prof-top and prof-fold" {
	put "f func 0x1 ir $BIG" "g func 0x1 ir $BIG" >two
	overflows prof-top two
	ok prof-fold two
	put "f func 0x1 ir $BIG $BIG" >one
	overflows prof-fold one
	put "f line . 1 $BIG" "f line . 2 $BIG" >lines
	overflows prof-top --by line lines
	put "f alloc .:1/1 memprof=3 1 $BIG 0 0" "f alloc .:2/1 memprof=3 1 $BIG 0 0" >heap
	overflows prof-top --by allocs heap
	overflows prof-top --contexts heap
}
