#!/usr/bin/env bats
# prof-scale. Large products were worked out with arbitrary-precision integers.

load ../helpers
load ../sample

HEAP=$DATA/memprof/llvm-22

# scales FACTOR 'COUNTER...' 'EXPECTED...'
scales() {
	ok prof-scale "$1" <<<"f func 0x1 ir $2"
	prints "f func $H1 ir $3"
}

@test "scale: a whole factor is LLVM's weight, for counters and values" {
	need_llvm 22
	prof-scale 7 "$RUN" | prof-encode -o ours
	llvm 22 llvm-profdata merge "--weighted-input=7,$RUN" -o theirs
	same "$(llvm_facts 22 ours)" "$(llvm_facts 22 theirs)"
}

@test "scale: a whole factor is LLVM's weight, for samples" {
	local name
	need_llvm 22
	for name in calc cs probe; do
		listing 22 "--weighted-input=3,$S22/$name.extbinary.prof" >theirs
		prof-scale 3 "$S22/$name.extbinary.prof" | prof-encode -o ours
		reads_as 22 ours theirs
	done
}

@test "scale: decimals and fractions round to nearest, halves upward" {
	scales 0.5 '2 3 4 5' '1 2 2 3'
	scales .25 '8 9 10' '2 2 3'
	scales 1/3 '3 4 5 300' '1 1 2 100'
	scales 2.50 '1 2' '3 5'
	scales 0.1 '14 15 25' '1 2 3'
}

@test "scale: exact over the whole 64-bit range" {
	scales 1 "9007199254740993 $CAP" "9007199254740993 $CAP"
	scales 3 6148914691236517203 18446744073709551609
	scales 1/3 "$CAP" 6148914691236517204
	scales 0.7 "$CAP" 12912720851596686129
	scales "18446744073709551614/$MAX" "$CAP" 18446744073709551612
	ok prof-scale 2/3 <<<"f line . 1 $MAX"
	prints 'f line . 1 12297829382473034410'
}

@test "scale: a count that overflows stops at the limit, with one warning" {
	put 'f func 0x1 ir 10000000000000000000 1' 'f icall 0x1 0 10000000000000000000 g' >in
	warns 'limit of 64 bits' prof-scale 2 in
	prints "f func $H1 ir $CAP 2" "f icall $H1 0 $MAX g"
	exits 1 prof-scale --strict 2 in
	ok prof-scale 1 <<<"f line . 1 $MAX"
}

@test "scale: only the factor zero makes a count zero" {
	put 'f func 0x1 ir 1 0 400' 'f icall 0x1 0 1 g' 'f sample . afdo 9 1' 'f line . 1 1' 'f line . 2 0' >in
	ok prof-scale "1/$MAX" in
	prints "f func $H1 ir 1 0 1" "f icall $H1 0 1 g" 'f sample . afdo 1 1' 'f line . 1 1' 'f line . 2 0'
	ok prof-scale 0.0 in
	prints "f func $H1 ir 0 0 0" "f icall $H1 0 0 g" 'f sample . afdo 0 0' 'f line . 1 0' 'f line . 2 0'
}

@test "scale: what is no count stays as it is, and in its order" {
	put 'g func 0x1 ir,hot 0' 'f memop 0x1 3 5 8' "f icall 0x1 2 5 $UNKNOWN 2" 'f bitmap 0x1 0x05' '- trace - - 2 f' \
		'- untraced - - 4' 'f call .#7:3,g#8 4/2 5 h' 'v access - - 5 a.c:3' >in
	ok prof-scale 10 in
	prints "g func $H1 ir,hot 0" "f memop $H1 3 50 8" "f icall $H1 2 50 $UNKNOWN 2" "f bitmap $H1 0x05 -" '- trace - - 20 f' \
		'- untraced - - 4' 'f call .#7:3,g#8 4/2 50 h' 'v access - - 50 a.c:3'
}

@test "scale: a heap context keeps its averages and extremes" {
	put 'f alloc .:1/2 TotalAccessCount=50,MinSize=64,MaxSize=64 10 640 3000000 -' 'g alloc .:1/2 - 1 4096 201001 0' >in
	ok prof-scale 1/4 in
	prints 'f alloc .:1/2 TotalAccessCount=15,MinSize=64,MaxSize=64 3 192 900000 -' 'g alloc .:1/2 - 1 4096 201001 0'
}

@test "scale clang 22: a scaled heap profile gives the same hints" {
	local factor
	need_llvm 22 clang
	hinted() {
		llvm 22 clang --driver-mode=g++ -O1 -gmlt -fdebug-info-for-profiling "-fmemory-profile-use=$1" -S -emit-llvm -o - \
			"$COOKBOOK/basic.cpp" | grep -o '"[a-z]*cold"'
	}
	hinted "$HEAP/basic.v4.profdata" >want
	grep -q '"cold"' want
	for factor in 0.001 1000; do
		prof-scale $factor "$HEAP/basic.v4.profdata" | prof-encode -o out
		same "$(hinted out)" "$(cat want)"
	done
}

@test "scale: weights apply before the factor" {
	put 'f func 0x1 ir 1 5' >in
	ok prof-scale 1/3 -w 6,in
	prints "f func $H1 ir 2 10"
}

@test "scale: --total counts the counters, and values follow" {
	ok prof-scale --total 102500 "$RUN" # they add up to 10250
	includes 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 10000 1430 10 0' \
		'work icall 0x09e174bb72cbcdef 0 9000 src/app/main.c;op_add'
}

@test "scale: --total merges its inputs first" {
	put 'g func 0x1 ir 1' 'f func 0x1 ir 1' >a
	ok prof-scale --total 100 a - <<<'f func 0x1 ir 2'
	prints "f func $H1 ir 75" "g func $H1 ir 25"
}

@test "scale: --total counts an inlined sample once" {
	ok prof-scale --total 147 "$VENDOR" # 9000 + 5000 + 700
	includes 'main sample . afdo,partial 50 1' 'main sample .:3,vendor_log afdo,partial 20 0' 'main call . 2 6 hot' \
		'never_ran symbol - - -'
}

@test "scale: --total counts allocations" {
	ok prof-scale --total 130 "$HEAP/basic.v4.profdata" # 10 + 1 + 1 + 1
	same "$(cut -f 5,6 <<<"$output" | sort -n | xargs)" '10 10240 10 320 10 40960 100 6400'
}

@test "scale: --total weights workloads of different lengths 60/20/20" {
	prof-scale --total 600 <<<'f func 0x1 ir 7 0 0' >a
	prof-scale --total 200 <<<'f func 0x1 ir 0 123456789012 0' >b
	prof-scale --total 200 <<<'f func 0x1 ir 0 0 1' >c
	ok prof-merge a b c
	prints "f func $H1 ir 600 200 200"
}

@test "scale: --total takes counts whose sum needs more than 64 bits" {
	ok prof-scale --total 1000 <<<"f func 0x1 ir $CAP $CAP $CAP $CAP 1 0"
	prints "f func $H1 ir 250 250 250 250 1 0"
}

@test "scale: --total cannot raise nothing to something" {
	put 'f func 0x1 ir 0' >in
	refuses 'the counts add up to zero*' prof-scale --total 5 in
	ok prof-scale --total 0 in
	prints "f func $H1 ir 0"
}

@test "scale: wrong usage" {
	local factor
	exits 2 prof-scale
	exits 2 prof-scale "$RUN"
	for factor in '' . -1 1/0 1/ 0,5 1.2.3 1.5/2 50% 1e3 18446744073709551616; do
		exits 2 prof-scale -- "$factor" "$RUN"
		same "$output" ''
	done
	exits 2 prof-scale --total 0.5 "$RUN"
}

@test "scale: failure travels down the pipe" {
	exits 1 prof-scale 2 "$TROUBLE/cut-in-counters.profraw"
	ends_in_error
}

@test "scale: --total keeps the shares of counts that add up past 64 bits" {
	ok prof-scale --total 9500000000000000000 <<<"f func $H1 ir 18000000000000000000 1000000000000000000"
	prints "f func $H1 ir 9000000000000000000 500000000000000000"
	ok prof-scale --total 17100000000000000000 <<<"f func $H1 ir 18000000000000000000 1000000000000000000"
	prints "f func $H1 ir 16200000000000000000 900000000000000000"
}

@test "scale: --total and prof-top mean the same sum" {
	local file total
	for file in "$INSTR"/llvm-22/{cs-sum.profdata,cs.profraw,ir.profdata,temporal.profdata}; do
		total=$(prof-scale --total 1000000 "$file" | prof-top | awk 'NR == 1 { print $4 }')
		((total > 999900 && total < 1000100)) || fail "$file adds up to $total"
	done
}

@test "scale: --each gives every operand the total, times its weight" {
	mkdir long
	echo 'f func 0x1 ir 3000 0' >long/1
	echo 'g func 0x1 ir 1000' >long/2
	put 'f func 0x1 ir 1 1' 'f icall 0x1 0 1 g' >short
	ok prof-scale --each --total 100 long short
	prints "f func $H1 ir 125 50" "f icall $H1 0 50 g" "g func $H1 ir 25"
	put 3,long >list
	ok prof-scale --each --total 100 -f list -w 2,- <short
	prints "f func $H1 ir 325 100" "f icall $H1 0 100 g" "g func $H1 ir 75"
	ok prof-scale --each --total 100 long long
	prints "f func $H1 ir 150 0" "g func $H1 ir 50"
}

@test "scale: --each names the operand that it cannot use" {
	mkdir none
	echo 'f func 0x1 ir 1' >good
	echo 'f func 0x1 ir 0' >idle
	echo 'f func 0x1 fe 1' >front
	refuses 'idle: the counts add up to zero*' prof-scale --each --total 9 -o out good idle
	refuses '*good*front*' prof-scale --each --total 9 -o out good front
	refuses 'good: its weight times the total*' prof-scale --each --total 9223372036854775808 -o out -w 2,good
	exits 1 prof-scale --each --total 9 -o out good none
	mentions 'none: the counts add up to zero'
	[ ! -e out ]
	exits 2 prof-scale --each 2 good
	mentions '--each needs --total'
}
