#!/usr/bin/env bats
# Counts that have fallen below zero, outside raw files.
load ../helpers

WRAPPED=18446744073709547616 # 2^64-4000

@test "wrapped: a counter or value in an indexed file or in text draws one warning" {
	put "victim func 0x1 ir 1 $WRAPPED" >counter
	put 'victim func 0x1 ir,memop=1 1' "victim memop 0x1 0 $WRAPPED 8" >value
	local source format
	for source in counter value; do
		for format in indexed proftext; do
			prof-encode --format "$format" -o in "$source"
			warns "in: victim has the count $WRAPPED, which is -4000 " prof-merge in
			warns victim prof-decode in
		done
	done
}

@test "wrapped: a value in a raw file warns too" {
	cp "$INSTR/llvm-22/ir.profraw" in
	poke in $(($(wc -c <in) - 8)) '\x60\xf0\xff\xff\xff\xff\xff\xff' # the last call's count
	warns "in: main has the count $WRAPPED" prof-merge "$INSTR/llvm-22/ir.profraw" in
}

@test "wrapped: large indexed files warn too" {
	awk 'BEGIN { for (i = 0; i < 3000; i++) print "f" i, "func 0x1 ir 1" }' >lines
	prof-encode -o a lines
	put "victim func 0x1 ir $WRAPPED" | prof-encode -o b - lines
	warns 'b: victim' prof-merge -j 2 a b
}

@test "wrapped: prof-check finds one in every family, as lines and encoded" {
	local line file
	for line in "func 0x1 ir $WRAPPED" "sample . afdo $WRAPPED 1" "sample . afdo 1 $WRAPPED" \
		"alloc .:1/2 memprof=4 1 8 1 1"$'\n'"victim access - - $WRAPPED"; do
		put "victim $line" >lines
		prof-encode -o encoded lines
		for file in lines encoded; do
			exits 1 prof-check "$file"
			[[ $output == *flawed*victim*-4000* ]]
		done
	done
}

@test "wrapped: saturated and merely large counts are sound" {
	put "f func 0x1 ir,memop=1 $CAP 10000000000000000000" "f memop 0x1 0 $MAX 8" 'g func 0x1 ir,hot 0' | prof-encode -o in
	ok prof-check --strict in
	ok prof-merge --strict in
}
