#!/usr/bin/env bats
# prof-encode: the indexed format, and the conflicts it resolves because the format cannot hold them.

load ../helpers

# many_functions N: LLVM's text for N functions, with uneven counts and some values.
many_functions() {
	awk -v n="$1" -v seed="$1" "$AWK_RANDOM"'
	BEGIN {
		print ":ir"
		for (i = 0; i < n; i++) {
			print "f" i "\n" pick(1000000) "\n" (counters = 1 + pick(4))
			while (counters--)
				print pick(3) ? pick(10 ^ pick(8)) : 0
			if (!pick(5))
				print "1\n0\n2\n0\n2\nf" i ":" 10 + pick(9) "\nf" (i + 1) % n ":" pick(9)
		}
	}'
}

@test "encode: a weighted sum has LLVM's bytes" {
	local case
	for case in "$INSTR"/llvm-22/{fe,mcdc}; do
		prof-encode --llvm 22 "$case.profraw" -w "3,$case-b.profraw" | cmp - "$case-sum.profdata"
	done
}

@test "encode: output is the same in a file, a redirection and a pipe" {
	local raw=$INSTR/llvm-22/fe.profraw want=$INSTR/llvm-22/fe.profdata
	ok prof-encode -o out "$raw"
	same "$output" ''
	cmp out "$want"
	prof-encode --format indexed "$raw" >redirected
	cmp redirected "$want"
	prof-encode -o - "$raw" | cmp - "$want"
}

@test "encode: binary output is refused on a terminal, and text is not" {
	need_script
	put 'f func 0x1 ir 1' >in
	run script -qec 'prof-encode in' /dev/null </dev/null
	[ "$status" -ne 0 ]
	[[ $output == 'prof-encode: '*terminal* ]]
	run -0 script -qec 'prof-encode --format proftext in' /dev/null </dev/null
	[[ $output == *'# Func Hash:'* ]]
}

@test "encode: the hash table and summary have LLVM's bytes at every size where the table grows" {
	need_llvm 22
	local n
	for n in 2 3 5 6 47 48 49 95 96 97 3000; do
		many_functions "$n" >in
		llvm 22 llvm-profdata merge -o want in
		prof-encode --llvm 22 in | cmp want -
		prof-decode want | line_facts | diff <(text_facts in) -
	done
}

@test "encode: the hashes of one name are in LLVM's order" {
	need_llvm 19
	local hash
	for hash in 11 22 33 44 55 66; do
		put f "$hash" 1 "$hash"
	done | cat <(put :ir) - >in
	llvm 19 llvm-profdata merge -o want in
	prof-encode --llvm 19 in | cmp want -
}

@test "encode: merged values have LLVM's bytes, ties included" {
	need_llvm 22
	local case
	for case in "$INSTR"/llvm-22/{ir,vtable,block-cov,temporal,cs}.profraw; do
		llvm 22 llvm-profdata merge -j 1 -o want "$case" "$case"
		prof-decode "$case" "$case" | grep -v vtname | prof-encode --llvm 22 | cmp want -
	done
}

@test "encode: the summary wraps and leaves out pseudo counts as LLVM's does" {
	need_llvm 22
	put :ir big 1 3 "$CAP" 9223372036854775808 77 hot 1 2 "$MAX" 5 warm 1 2 18446744073709551614 6 >in
	llvm 22 llvm-profdata merge -o want in
	put "big func 0x1 ir $CAP 9223372036854775808 77" 'hot func 0x1 ir,hot 0 5' 'warm func 0x1 ir,warm 0 6' |
		prof-encode --llvm 22 | cmp want -
	ok prof-merge want
	prints "big func $H1 ir,v13 $CAP 9223372036854775808 77" "hot func $H1 ir,v13,hot 0 5" "warm func $H1 ir,v13,warm 0 6"
}

@test "encode: unknown flags survive the trip" {
	cp "$TROUBLE/run-clang22.profdata" flagged
	poke flagged 12 '\x01\x02\x40'
	prof-decode flagged | prof-encode | cmp flagged -
	cp "$RUN" flagged
	poke flagged 13 '\x80'
	prof-encode -o out flagged
	same "$(flags_of out)" 0x01008000
}

@test "encode: --sparse gives LLVM's bytes" {
	prof-encode --sparse --llvm 22 "$INSTR/llvm-22/cxx.profraw" | cmp - "$INSTR/llvm-22/cxx-sparse.profdata"
	need_llvm 22
	llvm 22 llvm-profdata merge --sparse -o want "$RUN"
	prof-encode --sparse --llvm 22 "$RUN" | cmp want -
}

@test "encode: --sparse drops a name only if all its counters and bitmaps are zero" {
	put 'both func 0x1 fe,v12 0' 'both func 0x2 fe,v12 1' 'bits func 0x1 fe,v12 0' 'bits bitmap 0x1 0x0001' \
		'idle func 0x1 fe,v12 0' 'idle bitmap 0x1 0x00' 'vals func 0x1 fe,v12,memop=1 0' 'vals memop 0x1 0 5 8' >in
	ok prof-encode --sparse -o out in
	ok prof-merge out
	prints "bits func $H1 fe,v12 0" "bits bitmap $H1 0x0001 -" "both func $H1 fe,v12 0" "both func $H2 fe,v12 1"
}

@test "encode: dropping value lines leaves their sites" {
	need_llvm 22
	prof-decode "$RUN" | grep func | prof-encode -o out
	same "$(llvm_facts 22 out)" "$(llvm_facts 22 "$RUN" | grep -Ev ' (icall|memop) ')"
}

@test "encode: a site keeps its 255 largest values, whatever the order" {
	awk 'BEGIN { print "f func 0x1 ir,memop=1 1"; for (i = 1; i <= 300; i++) print "f memop 0x1 0", i, 1000 + i }' >in
	prof-encode -o out in
	same "$(prof-decode out | awk '$2 == "memop" { print $5, $6 }' | sort -n)" "$(awk '$2 == "memop" && $5 > 45 { print $5, $6 }' in)"
	shuffle 1 <in | prof-encode | cmp out -
}

@test "encode: unknown targets do not add up to outweigh a known one" {
	need_llvm 22
	put 'f func 0x1 ir,icall=1 1' 'g func 0x1 ir 1' "f icall 0x1 0 "{"5 $UNKNOWN 1","4 $UNKNOWN 2","8 g"} | prof-encode -o out
	same "$(llvm 22 llvm-profdata merge --text -o - out | grep ':[0-9]')" "$(put g:8 '** External Symbol **:'{5,4})"
}

@test "encode: 100 traces are kept and the rest are counted" {
	awk 'BEGIN {
		print "- untraced - - 7"
		for (i = 1; i <= 150; i++)
			print "f" i, "func 0x1 ir,temporal 1\n- trace - - 1 f" i
	}' >in
	prof-encode -o out in
	shuffle 1 <in | prof-encode | cmp out -
	ok prof-decode out
	includes '- untraced - - 57'
	same "$(grep $'\ttrace\t' <<<"$output" | sort -u | wc -l)" 100
	need_llvm 22
	llvm 22 llvm-profdata show --temporal-profile-traces out | grep -F '(samples=100 seen=157)'
}

@test "encode: vtable names are kept, and LLVM reads them" {
	need_llvm 22
	prof-encode -o out "$INSTR/llvm-22/vtable.profraw"
	llvm 22 llvm-profdata merge --keep-vtable-symbols --text -o - out | diff "$INSTR/llvm-22/vtable-names.proftext" -
}

@test "encode: uniformity bits come from the summed counters" {
	# A bit is set when the uniform count is at least nine tenths of the count; so are the spare bits.
	put 'f func 0x1 ir,raw11 50 50 50' 'f uniform 0x1 - 50 50 0' 'f func 0x1 ir,raw11 50 50 50' 'f uniform 0x1 - 40 39 50' |
		prof-encode -o out
	ok prof-decode out
	prints "f func $H1 ir,v14 100 100 100" "f unibits $H1 0xf9 -"
}

@test "encode: of counter arrays that differ in length the largest sum wins, in either order, with one warning" {
	warns 'f (hash' prof-encode -o out "$TROUBLE"/{two,three}-counters.proftext
	warns 'f (hash' prof-encode -o other "$TROUBLE"/{three,two}-counters.proftext
	cmp out other
	same "$(prof-decode out | line_facts)" "f func $H1 10 20"
	exits 1 prof-encode --strict -o strict "$TROUBLE"/{two,three}-counters.proftext
	[ ! -e strict ]
}

@test "encode: of counter arrays with equal sums the longest wins, with a warning for each function" {
	put 'first func 0x1 ir '{6,'3 3','1 2 3'} 'second func 0x1 ir '{'1 1',9} >in
	exits 0 prof-encode -o out in
	# shellcheck disable=SC2154 # set by exits
	same "$(grep -c first <<<"$stderr") $(grep -c second <<<"$stderr") $(wc -l <<<"$stderr")" '1 1 2'
	same "$(prof-decode out | line_facts)" "$(put "first func $H1 1 2 3" "second func $H1 9")"
}

@test "encode: values that may belong to either counter array are dropped" {
	put 'f func 0x1 ir,icall=1 9' 'f func 0x1 ir,icall=1 1 1' 'f icall 0x1 0 5 f' >in
	exits 0 prof-encode -o out in
	mentions warning
	ok prof-decode out
	prints "f func $H1 ir,v12,icall=1 9"
}

@test "encode: orphans are left out, with one warning that counts them" {
	put 'f func 0x1 ir 1' 'g icall 0x1 0 5 f' 'f memop 0x2 0 5 8' 'h bitmap 0x1 0x01' >in
	warns 'left out 3 value or bitmap lines' prof-encode -o out in
	ok prof-decode out
	prints "f func $H1 ir,v12 1"
}

@test "encode: no records is an error unless --allow-empty" {
	put '# nothing' >in
	exits 1 prof-encode -o out in
	mentions --allow-empty
	exits 1 prof-encode -o out </dev/null
	mentions --allow-empty
	exits 1 prof-encode -o out <<<'- buildid 0xab'
	[ ! -e out ]
	exits 0 prof-encode --allow-empty -o out in
	need_llvm 22
	llvm 22 llvm-profdata show out | grep -x 'Total functions: 0'
}

@test "encode: an unknown format or release is wrong usage" {
	local option
	for option in --format=gcov --llvm=8 --llvm=24 --llvm=new; do
		exits 2 prof-encode "$option" -o out "$RUN"
		mentions "${option#*=}"
		[ ! -e out ]
	done
}
