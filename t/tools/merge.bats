#!/usr/bin/env bats
# prof-merge: which lines are equal, and what becomes of them.

load ../helpers

# merge LINE...: merge them quietly, and see that the reverse order gives the same.
merge() {
	local backward=() line
	for line; do
		backward=("$line" "${backward[@]}")
	done
	put "$@" >forward
	put "${backward[@]}" >backward
	ok prof-merge forward
	same "$(prof-merge backward)" "$output"
}

# clash TRAITS TRAITS: the two kinds are refused in either order, and both files are named.
clash() {
	put "f func 0x1 $1 1" >one.lines
	put "g func 0x2 $2 1" >other.lines
	refuses '*' prof-merge one.lines other.lines
	mentions one.lines other.lines
	refuses '*' prof-encode -o out other.lines one.lines
	mentions one.lines other.lines
	[ ! -e out ]
}

@test "merge: counters add exactly past 2^53" {
	merge 'main func 0x2a ir 9007199254740992 5' 'main func 0x2a ir 1 7'
	prints 'main func 0x000000000000002a ir 9007199254740993 12'
}

@test "merge: counters stop at 2^64-3 and value counts at 2^64-1" {
	put "f func 0x1 ir,memop=1 $CAP 18446744073709551612 9223372036854775808" 'f func 0x1 ir,memop=1 1 2 9223372036854775808' \
		"f memop 0x1 0 $CAP 8" 'f memop 0x1 0 5 8' >in
	warns 'counter overflow' prof-merge in
	prints "f func $H1 ir,memop=1 $CAP $CAP $CAP" "f memop $H1 0 $MAX 8"
}

@test "merge: another hash or number of counters is another record" {
	merge 'f func 0x1 ir 1 2' 'f func 0x2 ir 3 4' 'f func 0x1 ir 5 6 7' 'f func 0x1 ir 10 20'
	prints_set "f func $H1 ir 11 22" "f func $H1 ir 5 6 7" "f func $H2 ir 3 4"
}

@test "merge: the hashes that LLVM's maps reserve are ordinary" {
	merge {f,f}' func 0xffffffffffffff'{ff,fe}' fe 2'
	prints_set 'f func 0xffffffffffffff'{ff,fe}' fe 4'
}

@test "merge: numbers of sites take the maximum, and the version the latest" {
	merge 'f func 0x1 ir,v10,icall=2,memop=1 1' 'f func 0x1 ir,v13,icall=1,vtable=3 1'
	prints "f func $H1 ir,v13,icall=2,memop=1,vtable=3 2"
	merge 'f func 0x1 ir,raw8 1' 'f func 0x1 ir,raw11 1' 'f func 0x1 ir,v9 1' 'f func 0x1 ir 1'
	prints "f func $H1 ir,raw11 4"
}

@test "merge: real counts beat hot, which beats warm" {
	merge 'f func 0x1 ir,hot 0 0' 'f func 0x1 ir,warm 0 0' 'g func 0x1 ir,hot 0 9' 'g func 0x1 ir 3 4' \
		'g func 0x1 ir,warm 0 9' 'h func 0x1 ir,warm 0 0' 'h func 0x1 ir,warm 0 0'
	prints "f func $H1 ir,hot 0 0" "g func $H1 ir 3 4" "h func $H1 ir,warm 0 0"
}

@test "merge: values add when type, hash, site and target are equal" {
	merge 'f icall 0x1 0 1 g' 'f icall 0x1 0 2 g' 'f icall 0x1 1 4 g' 'f icall 0x1 0 8 h' 'f icall 0x2 0 16 g' \
		'f vtable 0x1 0 32 g' 'f vtable 0x1 0 64 g' 'f memop 0x1 0 5 8' 'f memop 0x1 0 6 8' 'f memop 0x1 0 7 9'
	prints_set "f icall $H1 0 3 g" "f icall $H1 1 4 g" "f icall $H1 0 8 h" "f icall $H2 0 16 g" \
		"f vtable $H1 0 96 g" "f memop $H1 0 11 8" "f memop $H1 0 7 9"
}

@test "merge: unknown targets add by rank" {
	merge "f icall 0x1 0 "{"5 $UNKNOWN 1","4 $UNKNOWN 2","2 $UNKNOWN 1","8 g"}
	prints_set "f icall $H1 0 "{"7 $UNKNOWN 1","4 $UNKNOWN 2","8 g"}
}

@test "merge: a site keeps more than 255 values" {
	awk 'BEGIN { for (i = 1; i <= 300; i++) print "f\tmemop\t0x0000000000000001\t0\t" i "\t" i }' >in
	prof-merge in | sort | diff <(sort in) -
}

@test "merge: bitmaps of one length are ORed" {
	merge 'f bitmap 0x1 0x0180' 'f bitmap 0x1 0x0301' 'f bitmap 0x1 0x10'
	prints_set "f bitmap $H1 0x0381 -" "f bitmap $H1 0x10 -"
}

@test "merge: uniform counters add and uniformity bits are ANDed" {
	merge 'f uniform 0x1 - 1 2' 'f uniform 0x1 - 10 20' 'g unibits 0x1 0xfd' 'g unibits 0x1 0xfe'
	prints "f uniform $H1 - 11 22" "g unibits $H1 0xfc -"
}

@test "merge: build ids and vtable names are sets" {
	merge '- buildid 0xab' '- buildid 0xab00' '- buildid 0xab' 'V vtname' 'V vtname'
	prints_set '- buildid 0xab - -' '- buildid 0xab00 - -' 'V vtname - - -'
}

@test "merge: traces stay apart, by ascending weight, and the untraced add" {
	merge '- trace - - 5 f g' '- trace - - 1 g f' '- trace - - 5 f g' '- untraced - - 3' '- untraced - - 4'
	includes '- untraced - - 7'
	only trace
	prints '- trace - - 1 g f' '- trace - - 5 f g' '- trace - - 5 f g'
}

@test "merge: a hash is the same function as its name, and the name is kept" {
	local g
	g=$(md5 g)
	merge "$g func 0x1 ir 1" 'g func 0x1 ir 2' "f icall 0x1 0 4 $g" 'f icall 0x1 0 8 g' "- trace - - 1 $g" \
		"$(md5 h) func 0x1 ir 16"
	prints '- trace - - 1 g' "$(md5 h) func $H1 ir 16" "f icall $H1 0 12 g" "g func $H1 ir 3"
}

@test "merge: names hash as MD5 has it, on both sides of its block boundaries" {
	local n name want=()
	for n in 1 55 56 57 63 64 65 119 120 128 1000; do
		printf -v name '%0*d' "$n" 0
		put "${name//0/x} func 0x1 ir 1" "$(md5 "${name//0/x}") func 0x1 ir $n" >>in
		want+=("${name//0/x} func $H1 ir $((n + 1))")
	done
	ok prof-merge in
	prints "${want[@]}"
}

@test "merge: output is sorted on the name as it is written" {
	merge {b,a%20b,a!,B,é,a,%FF,\$x,a\&}' func 0x1 fe 1' '- buildid 0x01'
	same "$(cut -f 1 <<<"$output")" "$(put \$x %FF - B a a! a%20b a\& b é)"
}

@test "merge: a function's lines follow its func line, sites in numeric order" {
	merge 'f icall 0x1 10 1 g' 'f icall 0x1 2 1 g' 'f func 0x1 ir,icall=11 1'
	prints "f func $H1 ir,icall=11 1" "f icall $H1 2 1 g" "f icall $H1 10 1 g"
}

@test "merge: a weight multiplies every count, and nothing else" {
	put 'f func 0x1 ir,icall=1,memop=1 1 2' 'f icall 0x1 0 3 g' 'f memop 0x1 0 4 8' 'f bitmap 0x1 0x01' \
		'f uniform 0x1 - 1 1' '- trace - - 2 f' 'h func 0x1 ir,hot 0' >in
	ok prof-merge -w 10,in
	prints_set "f func $H1 ir,icall=1,memop=1 10 20" "f icall $H1 0 30 g" "f memop $H1 0 40 8" "f bitmap $H1 0x01 -" \
		"f uniform $H1 - 10 10" '- trace - - 20 f' "h func $H1 ir,hot 0"
}

@test "merge: a weight saturates too" {
	warns 'counter overflow' prof-merge -w "9223372036854775808,$RUN"
	includes "work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 $CAP $CAP 9223372036854775808 0" \
		"work memop 0x09e174bb72cbcdef 0 $MAX 8"
}

@test "merge: a weight reaches values that only the later input has, which LLVM's does not" {
	# Sizes 16, 32 and 512 occur once each in ir-b alone. LLVM leaves them at 1.
	text_facts "$INSTR/llvm-22/ir-sum.proftext" |
		awk '$2 == "memop" && $6 ~ /^(16|32|512)$/ || $2 == "icall" && $4 == 1 { $5 *= 3 } 1' | sort >want
	prof-merge "$INSTR/llvm-22/ir.profraw" -w "3,$INSTR/llvm-22/ir-b.profraw" | line_facts | diff want -
}

@test "merge: runs of one program add up among runs of others, at any load address" {
	local i
	mkdir runs
	for i in 1 2 3 4 5; do
		cp "$INSTR/llvm-22/ir.profraw" "runs/$i-a"
		cp "$INSTR/llvm-22/shlib.profraw" "runs/$i-b"
		cp "$INSTR/llvm-22/ir-b.profraw" "runs/$i-c"
	done
	ok prof-merge -j 2 runs
	includes "twice func 0x0a4d0ad3efffffff ir,raw10 $((5 * (14 + 193)))" \
		"main icall $(printf 0x%016x 567547168695292698) 0 $((5 * (58 + 172))) calls.c;helper" \
		'step func 0x0209aa3e1d398548 ir,raw10 180 45'
}

@test "merge: a rebuilt program with the same names is not taken for the old one" {
	cp "$RUN" rehashed
	poke rehashed $((0xe8)) '\x00' # the hash of op_add
	cp "$RUN" swapped
	poke swapped $((0xb0)) '\x80' # on_error and op_add change counters
	poke swapped $((0xf0)) '\x38'
	ok prof-merge -j 1 "$RUN" rehashed swapped "$RUN"
	includes 'src/app/main.c;op_add func 0x0a4d0ad3efffffff ir,raw10 1800' \
		'src/app/main.c;op_add func 0x0a4d0ad3efffff00 ir,raw10 900' 'on_error func 0x0a4d0ad3efffffff ir,raw10 900'
}

@test "merge: byte coverage counts the runs that reached a block" {
	ok prof-merge "$INSTR"/llvm-22/block-cov.prof{raw,raw,data}
	same "$(awk '$1 == "main" && $2 == "func"' <<<"$output" | cut -f 5-)" $'0\t3\t3\t0\t0\t3'
}

@test "merge: front end with IR is refused" {
	clash fe ir
	refuses '*' prof-merge "$RUN" "$TROUBLE/front-end.profraw"
	mentions run-clang22.profraw front-end.profraw
}

@test "merge: byte coverage with counts is refused" {
	clash ir,byte ir
	refuses '*' prof-merge "$RUN" "$TROUBLE/single-byte.profraw"
	mentions run-clang22.profraw single-byte.profraw
}

@test "merge: entry or loop instrumentation with plain is refused" {
	clash ir,entry ir
	clash ir,loop ir
}

@test "merge: kinds are checked within one stream, and across threads" {
	prof-decode "$RUN" "$TROUBLE/front-end.profraw" >both
	refuses '*both*' prof-merge both
	refuses '*' prof-merge -j 4 "$RUN" "$RUN" "$RUN" "$TROUBLE/front-end.profraw"
	mentions run-clang22.profraw front-end.profraw
}

@test "merge: bitmaps of LLVM 18 with later ones are refused" {
	refuses '*' prof-merge "$INSTR"/llvm-{18,19}/mcdc.profraw
	mentions llvm-18/mcdc.profraw llvm-19/mcdc.profraw
	prof-decode "$INSTR/llvm-18/mcdc.profdata" | shuffle 1 >old.lines
	refuses '*' prof-merge "$INSTR/llvm-19/mcdc.profdata" old.lines
	mentions old.lines llvm-19/mcdc.profdata
}

@test "merge: context-sensitive and temporal profiles go with plain IR" {
	prof-merge "$INSTR"/llvm-22/{cs.profraw,ir.profdata} | line_facts | diff <(text_facts "$INSTR/llvm-22/cs-sum.proftext") -
	ok prof-merge "$INSTR"/llvm-22/{temporal,ir}.profraw
	includes 'twice func 0x0a4d0ad3efffffff ir,raw10,temporal 28'
}

@test "merge: front-end hash schemes mix with one warning and untouched hashes" {
	warns hash prof-merge "$INSTR"/llvm-{19,22}/fe.profdata
	same "$(awk '$1 == "classify" { print $3 }' <<<"$output" | sort)" "$(put 0x0f671fd9c8bec034 0xff671fd9c8bec034)"
	ok prof-merge "$INSTR"/llvm-{15,19}/fe.profdata
}

@test "merge: --sorted adds up each group of lines" {
	put 'b func 0x1 ir,icall=1 1' 'b icall 0x1 0 2 a' 'b func 0x1 ir 2' 'b icall 0x1 0 3 a' 'a func 0x1 ir 4' 'a func 0x1 ir 5' >in
	ok prof-merge --sorted in
	prints "b func $H1 ir,icall=1 3" "b icall $H1 0 5 a" "a func $H1 ir 9"
}

@test "merge: --sorted refuses what a plain merge refuses" {
	put 'f func 0x1 ir 1' 'g func 0x1 fe 1' >in
	refuses '*in*' prof-merge --sorted in
}

@test "merge: a call stays with its function after one of an inlined copy at the same location" {
	ok prof-merge < <(put 'f call .:1,g 1 5 z' 'f call .:1,g 1 6 y' 'f call . 1 7 z')
	prints 'f call . 1 7 z' 'f call .:1,g 1 6 y' 'f call .:1,g 1 5 z'
}
