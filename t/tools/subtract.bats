#!/usr/bin/env bats
# prof-subtract.

load ../helpers
load ../sample

HEAP=$DATA/memprof/llvm-22
STARTUP=$DATA/subtract/startup-only.profraw

@test "subtract: a start-up run leaves the work" {
	ok prof-subtract "$RUN" "$STARTUP"
	same "$(awk '$2 == "func" { $2 = $3 = $4 = ""; print }' <<<"$output" | tr -s ' ')" "$(put 'main 0 0 0' 'on_error 0' \
		'src/app/main.c;'{'op_add 900','op_mul 100 100','startup 0 0'} 'src/third_party/sum.c;mix 1144 572' \
		'tp_sum 1144 143' 'work 1000 143 0 0')"
	includes 'work icall 0x09e174bb72cbcdef 0 900 src/app/main.c;op_add' 'work memop 0x09e174bb72cbcdef 0 750 9'
}

@test "subtract clang 22: the start-up code becomes cold" {
	need_llvm 22 clang
	cp -R "$DATA/src" .
	prof-subtract "$RUN" "$STARTUP" | prof-encode -o out
	llvm 22 clang -O2 -Werror -fprofile-use=out -S -emit-llvm -o out.ll src/app/main.c
	grep -q "^$(sed -n 's/^define.*@startup(.*!prof \(![0-9]*\).*/\1/p' out.ll) = .*entry_count\", i64 0}" out.ll
	grep -q 'entry_count", i64 900}' out.ll
}

@test "subtract: undoes LLVM's merge of counter profiles" {
	local kind
	for kind in ir fe; do
		ok prof-subtract "$INSTR/llvm-22/$kind-sum.profdata" <(prof-merge -w "3,$INSTR/llvm-22/$kind-b.profraw")
		same "$(line_facts <<<"$output")" "$(text_facts "$INSTR/llvm-22/$kind.proftext")"
	done
}

@test "subtract: undoes LLVM's merge of sample profiles" {
	local name
	need_llvm 22
	for name in calc cs probe; do
		profdata 22 --extbinary "--weighted-input=3,$S22/$name.extbinary.prof" -o thrice
		listing 22 "--weighted-input=2,$S22/$name.extbinary.prof" >twice
		prof-subtract --strict thrice "$S22/$name.extbinary.prof" | prof-encode -o ours
		reads_as 22 ours twice
	done
}

@test "subtract: undoes LLVM's merge of heap profiles" {
	ok prof-subtract "$HEAP/two-runs.v3.profdata" "$HEAP/basic-short.v3.profdata"
	same "$output" "$(prof-merge "$HEAP/basic.v3.profdata")"
}

@test "subtract: each counter stops at zero, exactly" {
	put "f func 0x1 ir 5 3 0 $CAP" >a
	ok prof-subtract a - <<<'f func 0x1 ir 2 9 1 9007199254740993'
	prints "f func $H1 ir 3 0 0 18437736874454810620"
}

@test "subtract: each operand is merged first, and may be a directory" {
	mkdir a b
	put 'g func 0x1 ir 4' 'f func 0x1 ir 1' | tee a/1 >a/2
	put 'g func 0x1 ir 3' | tee b/1 >b/2
	ok prof-subtract a b
	prints "f func $H1 ir 2" "g func $H1 ir 2"
}

@test "subtract: values match by site and value, and go when nothing is left" {
	put 'f func 0x1 ir,icall=2,memop=1 9' 'f icall 0x1 '{'0 5 g','0 4 h','1 5 g'} 'f memop 0x1 0 '{'5 8','4 16'} >a
	put 'f icall 0x1 0 '{'7 g',"1 $(md5 h)"} 'f memop 0x1 0 '{'5 8','1 16'} >b
	ok prof-subtract a b
	prints "f func $H1 ir,icall=2,memop=1 9" "f icall $H1 "{'0 3 h','1 5 g'} "f memop $H1 0 3 16"
}

@test "subtract: bitmaps, traces, symbols and verdicts are those of A" {
	put 'f func 0x1 fe,hot 0' 'f bitmap 0x1 0x05' '- trace - - 2 f' '- buildid 0x01' 'f symbol' >a
	ok prof-subtract a a
	prints_set "f func $H1 fe,hot 0" "f bitmap $H1 0x05 -" '- trace - - 2 f' '- buildid 0x01 - -' 'f symbol - - -'
}

@test "subtract: another hash, shape or name is not subtracted, and is counted in a warning" {
	put 'f func 0x1 ir 5 5' >a
	put 'f func 0x2 ir 1 1' 'f func 0x1 ir 1' 'g func 0x1 ir 1' 'never_ran func 0x1 ir 0' >b
	warns 'nothing to subtract from for 3 functions' prof-subtract a b
	prints "f func $H1 ir 5 5"
	exits 1 prof-subtract --strict -o out a b
	[ ! -e out ]
}

@test "subtract: samples match by stack and location; lines stay at zero and calls go" {
	put 'f sample . afdo 100 9' 'f line . 1 30' 'f line . 1/2 30' 'f call . 1 30 g' 'f sample .:2,g afdo 40 0' 'f line .:2,g 1 40' >a
	put 'f sample . afdo 45 2' 'f line . 1 30' 'f call . 1 30 g' 'f sample .:2,g afdo 15 0' 'f line .:2,g 1 15' >b
	ok prof-subtract a b
	prints 'f sample . afdo 55 7' 'f line . 1 0' 'f line . 1/2 30' 'f sample .:2,g afdo 25 0' 'f line .:2,g 1 25'
}

@test "subtract: a total stays as large as any line that is left below it" {
	put 'f sample . afdo 100 0' 'f line . 1 10' 'f sample .:2/1,g afdo 90 0' 'f line .:2/1,g 1 90' >a
	put 'f sample . afdo 500 0' 'f line . 1 400' 'f sample .:2/1,g afdo 100 0' 'f line .:2/1,g '{'1 20','2 80'} >b
	ok prof-subtract a b
	prints 'f sample . afdo 70 0' 'f line . 1 0' 'f sample .:2/1,g afdo 70 0' 'f line .:2/1,g 1 70'
}

@test "subtract: hashed samples match named ones" {
	ok prof-subtract "$CALC" "$S22/calc-md5.md5.prof"
	same "$(cut -f 2,5 <<<"$output" | sort -u | xargs)" 'line 0 sample 0'
}

@test "subtract: a heap context loses totals, keeps extremes, and goes with its last allocation" {
	put 'f alloc m:1/1,.:1/2 MinSize=8 10 640 50 -' 'f alloc m:2/1,.:1/2 - 2 64 5 5' 'v access - - 9 a.c:1' >a
	put 'f alloc m:1/1,.:1/2 MinSize=8 4 40 70 3' 'f alloc m:2/1,.:1/2 - 3 1 1 1' 'v access - - 2' >b
	ok prof-subtract a b
	prints 'f alloc m:1/1,.:1/2 MinSize=8 6 600 0 -' 'v access - - 7 a.c:1'
}

@test "subtract: equal repeats of a heap context cancel, so the others keep their class" {
	local cold='1 10 900000 0' busy='1 100 1 5000' other='2 50 7 7'
	put 'f alloc .:1/2 - '{"$cold","$busy","$busy","$other"} >a
	ok prof-subtract a - <<<"f alloc .:1/2 - $busy"
	prints_set 'f alloc .:1/2 - '{"$cold","$busy","$other"}
}

@test "subtract: unequal repeats lose just the amount between them" {
	put 'f alloc .:1/2 - '{'1 10 900 40','3 100 1 2'} >a
	ok prof-subtract a - <<<'f alloc .:1/2 - 2 30 100 1'
	prints 'f alloc .:1/2 - 2 80 801 41'
}

@test "subtract: kinds that do not mix are refused" {
	exits 1 prof-subtract "$RUN" "$TROUBLE/front-end.profraw"
	mentions run-clang22.profraw front-end.profraw
}

@test "subtract: a damaged operand fails, also down the pipe" {
	exits 1 prof-subtract "$RUN" "$TROUBLE/cut-in-counters.profraw"
	[[ $output == $'-\terror\t'* ]]
}

@test "subtract: the output may replace an operand" {
	put 'f func 0x1 ir 5' >a
	ok prof-subtract -o a a - <<<'f func 0x1 ir 2'
	output=$(cat a)
	prints "f func $H1 ir 3"
}

@test "subtract: wrong usage" {
	exits 2 prof-subtract "$RUN"
	exits 2 prof-subtract "$RUN" "$RUN" "$RUN"
	exits 2 prof-subtract - -
	exits 2 prof-subtract -w "2,$RUN" "$RUN" "$RUN"
}

@test "subtract: contexts that differ in an inline flag are different, as in a merge" {
	put 'f alloc m:1/1,g:1/1,.:1/2 - 1 100 10 1' >a
	put 'f alloc m:1/1,g:1/1i,.:1/2 - 1 200 20 2' >b
	same "$(prof-merge --sum-heap a b | grep -c alloc)" 2
	exits 0 prof-subtract a b
	prints 'f alloc m:1/1,g:1/1,.:1/2 - 1 100 10 1'
}
