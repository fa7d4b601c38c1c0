#!/usr/bin/env bats
# prof-decode on raw and indexed files. corpus.bats compares every count with LLVM's.

load ../helpers

# traits FILE: the traits that the header gives to every function.
traits() {
	prof-decode "$1" | awk '$2 == "func" { sub(/,(icall|memop|vtable)=.*/, "", $4); print $4 }' | sort -u
}

# the_run VERSION: what llvm-profdata shows in run-clang22.profraw.
the_run() {
	local work=0x09e174bb72cbcdef
	prints_set \
		"main func 0x03510b1eef5cc5c1 ir,$1 1 1 0" \
		"on_error func 0x0a4d0ad3efffffff ir,$1 0" \
		"src/app/main.c;op_add func 0x0a4d0ad3efffffff ir,$1 900" \
		"src/app/main.c;op_mul func 0x0550aa894fffffff ir,$1 100 100" \
		"src/app/main.c;startup func 0x0209aa3e1d398548 ir,$1 5000 1" \
		"src/third_party/sum.c;mix func 0x0550aa894fffffff ir,$1 1144 572" \
		"tp_sum func 0x0209aa3e1d398548 ir,$1 1144 143" \
		"work func $work ir,$1,icall=1,memop=1 1000 143 1 0" \
		"work icall $work 0 900 src/app/main.c;op_add" \
		"work icall $work 0 100 src/app/main.c;op_mul" \
		"work memop $work 0 750 9" \
		"work memop $work 0 250 8" \
		'- buildid 0xe74ce4976aaa5725dea0b94b4d7ab69925c81a2f - -'
}

@test "decode: a raw profile, line for line" {
	ok prof-decode "$RUN"
	the_run raw10
}

@test "decode: an indexed profile, line for line" {
	ok prof-decode "$TROUBLE/run-clang22.profdata"
	the_run v13
}

@test "decode: inputs come out in order and are not combined" {
	put 'f func 0x1 ir 1' >b
	put 'f func 0x1 ir 2' >a
	ok prof-decode -j 4 b a b
	prints "f func $H1 ir 1" "f func $H1 ir 2" "f func $H1 ir 1"
	prof-decode "$RUN" >once
	prof-decode "$RUN" "$RUN" | cmp - <(cat once once)
}

@test "decode: kinds that cannot be merged can still be printed together" {
	ok prof-decode "$RUN" "$TROUBLE/front-end.profraw"
	same "$(awk '$1 == "main" && $2 == "func" { print $4 }' <<<"$output")" "$(put ir,raw10 fe,raw10)"
}

@test "decode: traits give the kind, version and flags of the file" {
	local file want
	while read -r file want; do
		same "$file $(traits "$INSTR/$file")" "$file $want"
	done <<-END
		llvm-9/fe.profraw fe,raw4
		made/raw5-ir.profraw ir,raw5
		llvm-13/ir.profraw ir,raw7
		llvm-14/entry-cov.profraw ir,raw8,byte,entryonly
		llvm-17/temporal.profraw ir,raw8,temporal
		llvm-18/mcdc.profraw fe,raw9
		llvm-19/fe-byte.profraw fe,raw10,byte
		llvm-20/loop-entries.profraw ir,raw10,loop
		llvm-22/cs.profraw ir,raw10,cs
		llvm-22/entry-first.profraw ir,raw10,entry
		llvm-22/temporal-cov.profraw ir,raw10,byte,temporal
		llvm-23/ir.profraw ir,raw11
		made/indexed1.profdata fe,v1
		made/indexed4.profdata fe,v4
		llvm-11/fe.profdata fe,v6
		llvm-14/entry-cov.profdata ir,v7,byte,entryonly
		llvm-17/temporal.profdata ir,v10,temporal
		llvm-20/loop-entries.profdata ir,v12,loop
		llvm-22/cs-sum.profdata ir,v13,cs
		llvm-23/fe.profdata fe,v14
	END
}

@test "decode: raw version 6 has the size of its binary ids last in the header" {
	local v7=$INSTR/llvm-13/ir.profraw
	{ bytes "$v7" 0 16 && bytes "$v7" 24 64 && bytes "$v7" 16 8 && tail -c +89 "$v7"; } >v6
	poke v6 8 '\x06'
	same "$(traits v6)" ir,raw6
	same "$(prof-decode v6 | line_facts)" "$(OLD_NAMES=1 text_facts "${v7%raw}text")"
}

@test "decode: counter pointers that Windows has cut to 32 bits" {
	local record
	cp "$RUN" cut
	poke cut 84 '\0\0\0\0'
	for record in 0 1 2 3 4 5 6 7; do
		poke cut $((160 + 64 * record + 20)) '\0\0\0\0'
	done
	ok prof-decode cut
	the_run raw10
}

@test "decode: release 13's unpadded binary id" {
	ok prof-decode "$INSTR/llvm-13/m32.profraw"
	includes "- buildid 0x$(bytes "$INSTR/llvm-13/m32.profraw" 96 20 | od -An -v -tx1 | tr -d ' \n') - -"
}

@test "decode: a program and its library in one file keep both ids and both hashes of a name" {
	ok prof-decode "$INSTR/llvm-22/shlib.profraw"
	includes '- buildid 0x7233ea295a4a8e26af5caffa822d69c6cb38bdbc - -' \
		'- buildid 0xd5bf6bff0a007fe25741741c7496c619b62f79d3 - -' \
		'step func 0x0209aa3e1d398548 ir,raw10 36 9' 'step func 0x0550aa894fffffff ir,raw10 5 3'
}

@test "decode: concatenated profiles may differ in version, width, byte order and alignment" {
	local parts=("$INSTR"/{llvm-13/m32,llvm-9/ir,made/be-raw10-m32,llvm-23/ir,llvm-17/ir}.profraw) part
	cat "${parts[@]}" >all
	for part in "${parts[@]}"; do
		OLD_NAMES=1 text_facts "${part%raw}text"
	done | sort >want
	prof-decode all | line_facts | diff want -
	same "$(traits all)" "$(put ir,raw10 ir,raw11 ir,raw4 ir,raw7 ir,raw8)"
}

@test "decode: zero bytes between and after profiles are passed over" {
	{ cat "$RUN" && bytes /dev/zero 0 24 && cat "$RUN" && bytes /dev/zero 0 4096; } >padded
	ok prof-merge padded
	includes 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 2000 286 2 0'
}

@test "decode: static functions are file;f at IR level and file:f in the front end" {
	local file
	for file in "$TROUBLE"/run-clang17.prof{raw,data}; do
		ok prof-decode "$file"
		functions_are main on_error tp_sum work src/app/main.c\;{op_add,op_mul,startup} 'src/third_party/sum.c;mix'
		includes 'work icall 0x09e174bb72cbcdef 0 900 src/app/main.c;op_add'
	done
	ok prof-decode "$INSTR/llvm-17/fe.profraw"
	includes 'util.c:helper func 0x0000000000002458 fe,raw8 22 127'
}

@test "decode: a target outside the program has hash zero and a rank" {
	ok prof-decode "$INSTR/llvm-22/ir.profraw"
	includes "main icall $(printf 0x%016x 567547168695292698) 0 14 $UNKNOWN 1"
}

@test "decode: unknown targets at one site stay apart, the largest first" {
	# The addresses of op_mul (100 calls) and op_add (900) become addresses of nothing.
	cp "$RUN" lost
	poke lost $((0x3a8)) '\x01'
	poke lost $((0x3b8)) '\x02'
	ok prof-decode lost
	only icall
	prints_set "work icall 0x09e174bb72cbcdef 0 "{"900 $UNKNOWN 1","100 $UNKNOWN 2"}
}

@test "decode: vtables have names where the file has them, else hashes" {
	local file at
	at="_Z7measurePK5Shape vtable $(printf 0x%016x 567090795815895039)"
	for file in "$INSTR"/{llvm-22/vtable.profraw,llvm-22/vtable-names.profdata,made/be-raw10-vtable.profraw}; do
		ok prof-decode "$file"
		includes "$at "{0,1}" "{'30 _ZTV6Square','20 _ZTV5Wedge','10 shapes.cc;_ZTVN12_GLOBAL__N_13DotE'} \
			'_ZTV6Square vtname - - -'
	done
	ok prof-decode "$INSTR/llvm-22/vtable.profdata"
	includes "$at 0 30 $(md5 _ZTV6Square)" "$at 1 20 $(md5 _ZTV5Wedge)"
}

@test "decode: a 32-bit program's vtables are found by address" {
	ok prof-decode "$INSTR/llvm-19/m32-vtable.profraw"
	same "$(awk '$2 == "vtable" && $4 == 0 { print $5, $6 }' <<<"$output" | sort)" \
		"$(put '10 shapes.cc;_ZTVN12_GLOBAL__N_13DotE' '20 _ZTV5Wedge' '30 _ZTV6Square')"
}

@test "decode: timestamps become one trace, weighted as the input is" {
	ok prof-decode -w "3,$INSTR/llvm-22/temporal.profraw"
	only trace
	prints '- trace - - 3 main calls.c;helper copy classify mix util.c;helper twice negate'
}

@test "decode: uniform counters in a raw file, uniformity bits in an indexed one" {
	ok prof-decode "$INSTR/made/raw11-uniform.profraw"
	includes 'twice uniform 0x0000000000000018 - 13' 'negate uniform 0x000000000001835c - 12 7'
	ok prof-decode "$INSTR/made/raw11-uniform.profdata"
	includes 'twice unibits 0x0000000000000018 0xff -' 'classify unibits 0x0f671fd9c8bec034 0xaafe -'
}

@test "decode: continuous mode and the buffer API give their counters, with a warning about values" {
	warns value prof-decode "$TROUBLE/continuous-killed.profraw"
	includes 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 1000 143 1 0' \
		'main func 0x03510b1eef5cc5c1 ir,raw10 1 1 1'
	warns value prof-decode "$TROUBLE/buffer-api.profraw"
	same "$(awk '$2 == "func" { print $1, $5, $6 }' <<<"$output" | sort)" "$(put 'buf.c;twice 50 ' 'main 50 1')"
	warns value prof-decode "$INSTR/llvm-22/continuous-values.profraw"
	same "$(line_facts <<<"$output")" "$(text_facts "$INSTR/llvm-22/ir.proftext" | grep -Ev ' (icall|memop) ')"
}

@test "decode: unknown flags are kept in the traits" {
	cp "$RUN" flagged
	poke flagged 12 '\x01\x02'
	same "$(traits flagged)" ir,raw10,flags=0x201
}

@test "decode: names with a dollar sign" {
	ok prof-decode "$TROUBLE/dollar-names.profdata"
	prints_set "\$s4main1ayyF func $H1 ir,v13 5" "\$s4main1byyF func $H2 ir,v13 7"
}
