#!/usr/bin/env bats
# prof-fold.

load ../helpers
load ../heap
load ../sample

folds() { same "$output" "$(put "$@")"; }

@test "fold: an inlined copy stands on its caller, which keeps the rest of its total" {
	# run is 152212 less two copies of next, 33824 and 37076, which hold 16912 and 17940 of mix.
	ok prof-fold "$CALC"
	folds 'fib 19716' 'gcd 33058' 'main 488' 'op_add 5248' 'op_add;mix 8528' 'op_fib 10782' 'op_gcd 8241' \
		'run 81312' 'run;next 36048' 'run;next;mix 34852'
}

@test "fold: a note says that a copy with attr=4 is in two stacks" {
	put 'main sample . afdo 60 1' 'main sample .:2,f afdo,attr=4 50 0' 'f sample . afdo 50 4' >in
	notes 'count 1 inlined copy twice' prof-fold in
	folds 'f 50' 'main 10' 'main;f 50'
	ok prof-fold --by head in
}

@test "fold: calling contexts are stacks, without their locations" {
	ok prof-fold "$S22/cs.extbinary.prof"
	same "$output" "$(awk -F '[]]:' '/^\[/ { gsub(/:[0-9.]+ @ /, ";", $1); sum[substr($1, 2)] += $2 }
		END { for (s in sum) if (sum[s]) print s, sum[s] }' "$S22/cs.proftext" | sort)"
}

@test "fold: samples by lines and head; a total below its parts gives nothing" {
	put f:50:2 ' 1: 7' ' 3: 1' ' 2: g:60' '  1: 5' >in
	ok prof-fold --by lines in
	folds 'f 8' 'f;g 5'
	ok prof-fold --by head in
	folds 'f 2'
	ok prof-fold in
	folds 'f;g 60'
}

@test "fold: heap contexts by bytes and allocations" {
	ok prof-fold -b "$BASIC.exe" "$BASIC.v3.profdata"
	folds "main;$BUFFER 1056" "main;$ARCHIVE 4096" "main;$SCRATCH 640"
	ok prof-fold --by allocs -b "$BASIC.exe" "$BASIC.v3.profdata"
	folds "main;$BUFFER 2" "main;$ARCHIVE 1" "main;$SCRATCH 10"
	ok prof-fold "$BASIC.v3.profdata"
	grep -qx "$(md5 main);$(md5 "$ARCHIVE") 4096" <<<"$output"
}

@test "fold: a heap context counts once, though LLVM files it under each inlined frame" {
	put 'g alloc main:1/1,f:2/1,.:3/1i memprof=3 1 8 0 0' | prof-encode --llvm 22 -o in
	ok prof-fold in
	folds "$(md5 main);$(md5 f);$(md5 g) 8"
}

@test "fold: a raw heap profile gives the stacks of its index" {
	need_symbolizer
	local deep=$HEAP/llvm-22/deep-pie
	ok prof-fold -b "$deep.exe" "$deep.memprofraw"
	same "$output" "$(prof-fold -b "$deep.exe" "$deep.v3.profdata")"
}

@test "fold: counters are stacks of one frame, and a file's semicolon does not split it" {
	ok prof-fold "$RUN"
	folds 'main 2' 'src/app/main.c:'{'op_add 900','op_mul 200','startup 5001'} 'src/third_party/sum.c:mix 1716' \
		'tp_sum 1287' 'work 1144'
	ok prof-fold --by max -w 2,"$RUN"
	grep -qx 'work 2000' <<<"$output"
}

@test "fold: names have no escapes, and cannot break a line" {
	ok prof-fold < <(put 'a%20b%2Cc func 0x1 fe 1' 'x%0Ay func 0x1 fe 2')
	folds 'a b,c 1' 'x?y 2'
}

@test "fold: heap contexts are preferred to the counters beside them" {
	put 'f func 0x1 ir 5' 'g alloc .:1/1 memprof=3 1 8 0 0' >in
	ok prof-fold in
	folds 'g 8'
	ok prof-fold --by sum in
	folds 'f 5'
}

@test "fold: what cannot be folded is an error" {
	refuses '--by lines is for samples, and the input has none' prof-fold --by lines "$RUN"
	refuses 'the input has no counts' prof-fold <<<'f symbol'
	exits 2 prof-fold --by weight "$RUN"
}
