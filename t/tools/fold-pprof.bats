#!/usr/bin/env bats
# prof-fold --format pprof, as Go's pprof reads it.

load ../helpers
load ../heap
load ../sample

# write ARGUMENT...: make the file out.
write() {
	need go
	ok prof-fold --format pprof -o out "$@"
}

pprof() { HOME=$PWD GOCACHE=$PWD/cache GOTOOLCHAIN=local go tool pprof "$@"; }

# top [OPTION...]: "NAME FLAT CUMULATIVE" for each function of out, sorted. pprof must not complain.
top() {
	pprof -top -nodefraction 0 "$@" out 2>&1 | awk '
		rows { flat = $1; sum = $4; sub(/B$/, "", flat); sub(/B$/, "", sum); sub(/ \((partial-)?inline\)$/, "")
			sub(/^.*% +/, ""); print $0, flat, sum; next }
		/flat%/ { rows = 1; next }
		!/^(Type:|Showing|Active filters| +tagfocus)/' | sort
}

types() { pprof -raw out | sed -n '/^Samples:/ { n; p; }' | xargs; }

# The frames of each location of out, innermost first.
locations() {
	pprof -raw out | awk '/^Mappings/ { on = 0 } on { printf "%s", / M=1 / ? "\n" $4 : " " $1 } /^Locations/ { on = 1 }' |
		grep . | sort
}

@test "pprof: samples have three values, and an inlined copy is part of its caller's total" {
	put f:100:2 ' 1: 7' ' 3.1: 1' ' 2: g:60' '  1: 5' '  2: h:10' '   0: 4' g:9:3 ' 1: 6' >in
	write in
	gzip -t <out
	same "$(types)" 'total/count[dflt] lines/count head/count'
	same "$(top)" "$(put 'f 40 100' 'g 59 69' 'h 10 10')"
	same "$(top -sample_index lines)" "$(put 'f 8 17' 'g 11 15' 'h 4 4')"
	same "$(locations)" "$(put f g 'g f' 'h g f')"
	write --by head in
	same "$(top)" "$(put 'f 2 2' 'g 3 3')"
	write --by self in
	same "$(types)" 'total/count[dflt] lines/count head/count'
}

@test "pprof: the frames of a calling context are calls" {
	put '[main:1 @ f:2 @ g]:30:1' ' 1: 30' '[main:1 @ f]:12:1' ' 1: 12' >in
	write in
	same "$(top)" "$(put 'f 12 42' 'g 30 30' 'main 0 42')"
	same "$(locations)" "$(put f g main)"
}

@test "pprof: counters" {
	put f 1 3 2 9 4 '' f 2 1 5 '' g 1 1 7 >in
	write in
	same "$(top)" "$(put 'f 20 20' 'g 7 7')"
	same "$(top -sample_index max)" "$(put 'f 9 9' 'g 7 7')"
	same "$(top -sample_index entry)" "$(put 'f 7 7' 'g 7 7')"
	put :ir f 1 2 2 9 >in
	write in
	same "$(types)" 'sum/count[dflt] max/count'
	warns 'need not count calls' prof-fold --format pprof --by entry -o out in
	same "$(top)" 'f 2 2'
}

@test "pprof: each heap context counts once, with the sums and classes that LLVM gives" {
	local want deep=$HEAP/llvm-22/deep-pie
	need_symbolizer
	write -b "$deep.exe" "$deep.memprofraw"
	same "$(types)" 'bytes/bytes[dflt] allocs/count accesses/count lifetime/milliseconds'
	# LLVM lists a context again for each function that was inlined at the allocation.
	want=$(awk '/Callstack:/ { stack = "" } /^ *(Function|LineOffset|Column):/ { stack = stack $2 " " }
		/MemInfoBlock:/ { if (!(stack in first)) first[stack] = guid; again = first[stack] != guid }
		/FunctionGUID:/ { guid = $2 "" } !again { sum[$1] += $2 }
		END { print sum["TotalSize:"], sum["AllocCount:"], sum["TotalAccessCount:"], sum["TotalLifetime:"] }' "$deep.yaml")
	same "$(pprof -raw out | awk '/^[ 0-9]+: [ 0-9]+$/ { for (i = 1; i <= 4; i++) sum[i] += $i }
		END { print sum[1], sum[2], sum[3], sum[4] }')" "$want"
	write -b "$BASIC.exe" "$BASIC.memprofraw"
	same "$(pprof -raw out | grep -c 'class:\[cold\]')" "$(awk '/Total cold contexts/ { print $NF }' "$BASIC.yaml")"
}

@test "pprof: a stack that is cold only in its smaller record is not tagged cold" {
	put 'f alloc .:1/8 memprof=3 1 10 300000 0' 'f alloc .:1/8 memprof=3 1 11 1 100' >in
	write in
	same "$(pprof -raw out | grep -o 'class:.*')" 'class:[notcold]'
}

@test "pprof: a file with counters and heap contexts has the values of both" {
	write --by sum "$HEAP/llvm-22/combined.v4.profdata"
	[[ $(types) == 'bytes/bytes allocs/count '*' sum/count[dflt] max/count'* ]]
	same "$(top | awk '{ sum += $(NF - 1) } END { print sum }')" \
		"$(llvm_facts 22 "$HEAP/llvm-22/combined.v4.profdata" |
			awk '$2 == "func" { for (i = 4; i <= NF; i++) sum += $i } END { print sum }')"
}

@test "pprof: it demangles static functions too, and gets only valid text" {
	put _ZN1a1bEi 1 1 1 '' 'x.cc;_ZL1cv' 1 1 2 '' 'x.c;init' 1 1 3 '' 'y.c;init' 1 1 4 '' \
		$'caf\xc3\xa9\xff\x1b' 1 1 5 >in
	write in
	same "$(top)" "$(put 'a::b 1 1' 'c 2 2' $'caf\xc3\xa9%FF%1B 5 5' 'x.c;init 3 3' 'y.c;init 4 4')"
	put f:5:0 ' 1: 5' | prof-encode --md5 -o in
	write in
	same "$(top)" "$(md5 f) 5 5"
}

@test "pprof: -diff_base subtracts one file from another" {
	put g:5:0 ' 1: 5' f:10:0 ' 1: 10' >old
	put e:1:0 ' 1: 1' f:17:0 ' 1: 17' g:3:0 ' 1: 3' >new
	write old
	mv out base
	write new
	same "$(top -diff_base base)" "$(put 'e 1 1' 'f 7 7' 'g -2 -2')"
}

@test "pprof: sums of 2^63 are refused or left out" {
	put f 1 2 4611686018427387904 4611686018427387903 >in
	write in
	pprof -raw out | grep '^ *9223372036854775807 4611686018427387904 '
	rm out
	put '' g 1 1 1 >>in
	refuses '*2^63*prof-scale' prof-fold --format pprof -o out in
	[ ! -e out ]
	warns 'left out the sample type "sum"' prof-fold --format pprof --by max -o out in
	same "$(types)" 'max/count[dflt] entry/count'
}

@test "pprof: the bytes depend on neither threads nor the order of inputs" {
	write -j 1 "$CALC" "$S22/vtable.extbinary.prof"
	prof-fold --format pprof -j 4 "$S22/vtable.extbinary.prof" "$CALC" | cmp - out
}

@test "pprof: a terminal is refused" {
	need_script
	run script -qec "prof-fold --format pprof '$CALC'" /dev/null </dev/null
	[ "$status" -eq 1 ]
	[[ $output == *'to a terminal; use -o FILE'* ]]
}

@test "pprof: -b puts heap frames on their lines" {
	need_symbolizer
	write -b "$BASIC.exe" "$BASIC.memprofraw"
	same "$(top -lines -unit B | sed 's/ .*basic.cpp:/ /')" "$(put 'main 29 0 4096' 'main 30 0 1024' \
		'main 32 0 640' 'main 36 0 32' 'make_archive 17 4096 4096' 'make_buffer 25 1056 1056' 'make_scratch 21 640 640')"
}

@test "pprof: -b puts samples on their lines, but not probes" {
	put '' 'int g(void)' '{ return 1; }' '' 'int main(void)' '{' '	g();' '	return 0;' '}' >a.c
	need_llvm 22 clang
	llvm 22 clang -g -o a a.c
	put main:20:1 ' 3: 7' ' 2: g:9' '  1: 5' >in
	write -b a --by lines in
	same "$(top -lines | sed 's/ .*a\.c:/ /')" "$(put 'g 3 5 5' 'main 7 0 5' 'main 8 7 7')"
	pprof -raw out | grep ' main .*a\.c:8.* s=5'
	pprof -list main out | grep -E '^ +7 +7 +8:.return 0;'
	put main:20:1 ' 3: 7' ' !CFGChecksum: 1' >in
	write -b a --by lines in
	same "$(top -lines | sed 's/ .*a\.c:/ /')" 'main 5 7 7'
}

@test "pprof: -C and --short-names choose the names, and the symbols stay" {
	need c++filt
	export PROF_DEMANGLER=c++filt
	put _ZN1a1bEi 1 1 1 '' _ZN1a1bEl 1 1 4 '' 'x.cc;_ZL1cv' 1 1 2 >in
	write -C in
	same "$(top)" "$(put 'a::b(int) 1 1' 'a::b(long) 4 4' 'x.cc;c() 2 2')"
	pprof -raw out | grep -F '(_ZN1a1bEl)'
	write --short-names in
	same "$(top)" "$(put 'a::b 5 5' 'x.cc;c 2 2')"
}
