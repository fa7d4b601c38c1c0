#!/usr/bin/env bats
# Sample profiles through prof-decode, prof-merge, prof-filter and prof-encode.

load ../helpers
load ../sample

# again OPTION...: encode the file "in" without a warning, and decode the result into $output.
again() {
	ok prof-encode -o out "$@" in
	ok prof-decode out
}

# nested_text DEPTH, nested_line DEPTH, nested_binary DEPTH, nested_gcov DEPTH: f, inlined into itself.
nested_text() { awk -v n="$1" 'BEGIN { print "f:1:0"; while (n-- > 0) print (pad = pad " ") "1: f:1" }'; }
nested_line() { echo "f sample .$(repeat "$1" ':1,f') afdo 1 0"; }

nested_binary() {
	bytes "$S22/calc.binary.prof" 0 10
	printf '\0\0\0\0\1\1\1\1\1\1f\0\0\0'
	repeat "$1" '\1\0\1\1\0\0'
	printf '\1\0\0'
}

nested_gcov() {
	printf 'adcg*704\0\0\0\0\0\0\0\252\0\0\0\0\1\0\0\0\1\0\0\0f\0\0\0'
	printf '\0\0\0\254\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0'
	repeat "$1" '\0\0\0\0\0\0\0\0\1\0\0\0\0\0\1\0'
	printf '\0\0\0\0\0\0\0\0\0\0\0\0'
}

# Lines

@test "sample: a file's lines" {
	ok prof-decode "$VENDOR"
	prints_set 'hot sample . afdo,partial 9000 600' 'hot line . 1 9000' 'hot symbol - - -' \
		'main sample . afdo,partial 5000 1' 'main line . 1 10' 'main line . 2 900' \
		'main call . 2 600 hot' 'main call . 2 300 vendor_log' 'main symbol - - -' \
		'main sample .:3,vendor_log afdo,partial 2000 0' 'main line .:3,vendor_log 1 2000' \
		'never_ran symbol - - -' \
		'vendor_log sample . afdo,partial 700 300' 'vendor_log line . 1 700' 'vendor_log symbol - - -'
	cut -f 1 <<<"$output" | sort -c
}

@test "sample: traits tell the flags and the layout" {
	traits_are afdo "$CALC"
	traits_are afdo "$S22/calc.binary.prof"
	traits_are afdo "$SAMPLE/src/calc.gcov"
	traits_are afdo,md5 "$S22/calc-md5.md5.prof"
	traits_are afdo,md5 "$SAMPLE/trouble/sample-compact.afdo"
	traits_are afdo,split "$S22/calc.split.prof"
	traits_are afdo,fs "$S22/fs.extbinary.prof"
	traits_are afdo,vtable "$S22/vtable.extbinary.prof"
	traits_are afdo,probe,preinlined "$S22/preinlined.extbinary.prof"
	traits_are afdo,probe,preinlined "$S22/preinlined.proftext"
	traits_are afdo,cs,probe "$S22/csprobe.proftext"
	traits_are afdo,layout=10 "$SAMPLE/llvm-10/calc.symlist.prof"
	traits_are afdo,cs,layout=12 "$SAMPLE/llvm-12/cs.extbinary.prof"
	traits_are afdo,cs,probe,layout=13 "$SAMPLE/llvm-13/csprobe.zlib.prof"
}

@test "sample: typed lines get the standard spelling" {
	put 'f sample .#0 attr=2,partial,afdo,fs 5 1' 'f line . 4/0 2.5' 'f line .:4/10,g 4/1 1' 'g symbol' 'h symbol - - 0' >in
	ok prof-decode in
	prints 'f sample . afdo,fs,partial,attr=2 5 1' 'f line . 4 3' 'f line .:4/10,g 4/1 1' 'g symbol - - -' 'h symbol - - -'
}

@test "sample: malformed lines are named" {
	local line
	for line in 'f sample . ir 1 0' 'f sample . afdo,shiny 1 0' 'f sample . afdo,layout=11 1 0' 'f sample . afdo 1 0 0' \
		'f sample . afdo,attr=4294967296 1 0' 'f line g 1 1' 'f line .,g 1 1' 'f line .:1 1 1' 'f line .:1,. 1 1' \
		'f line .#x 1 1' 'f line . 4.1 1' 'f line . 1/4294967296 1' 'f line . 1' 'f call . 1 5' 'f vcall . 1 5'; do
		put 'f symbol' "$line" >in
		refuses 'in:2: *' prof-decode in
	done
}

@test "sample: awkward names survive the binary formats" {
	local format
	put 'a%20b%2C%23 sample . afdo 9 1' 'a%20b%2C%23 line . 1 4' 'a%20b%2C%23 call . 1 4 %2E' \
		'a%20b%2C%23 sample .:2,ns::f:3 afdo 5 0' 'a%20b%2C%23 sample .:2,%FF afdo 0 0' '123 sample . afdo 1 1' >in
	for format in extbinary binary; do
		again --format "$format"
		prints_set "$(cat in)"
	done
}

# Reading

@test "sample: text may have comments and CRLF, and repeats add up" {
	printf '%s\r\n' '# made by a script' '' 'f:10:1' ' 1: 4 g:4' '  # inside' ' 1: 6 g:1' 'f:5:2' ' 2.3: 5' >in
	ok prof-merge in
	prints_set 'f sample . afdo 15 3' 'f line . 1 10' 'f call . 1 5 g' 'f line . 2/3 5'
}

@test "sample: a number in text is a hash only if it is above 2^32" {
	put '15822663052811949562:1:0' '4294967295:2:0' >in
	ok prof-decode in
	same "$(cut -f 1 <<<"$output")" "$(put "$(md5 main)" 4294967295)"
}

@test "sample: a fault in text is named by its line" {
	local line
	for line in ' x: 1' ' 1 5' ' 1: 5 g' ' 4294967296: 1' ' 1: 18446744073709551616' ' !Shiny: 1' 'g:1' '[f:x @ g]:1:0'; do
		put 'f:10:1' ' 1: 4' "$line" >in
		refuses 'in:3: *' prof-merge in
	done
}

@test "sample: every format is read from a pipe" {
	local file
	for file in "$S22"/calc.{proftext,binary.prof,symlist-zlib.prof} "$SAMPLE"/{src/calc.gcov,trouble/sample-compact.afdo}; do
		exits 0 prof-decode < <(cat "$file")
		same "$output" "$(prof-decode "$file")"
	done
}

@test "sample: a compact file is rescued for a release that cannot read it" {
	need_llvm 16
	need_llvm 22
	listing 16 "$SAMPLE/trouble/sample-compact.afdo" >text
	ok prof-encode -o out "$SAMPLE/trouble/sample-compact.afdo"
	reads_as 22 out text
}

@test "sample: an unknown section is skipped with a warning" {
	copy "$S22/calc.symlist.prof" in
	poke in "$(entry_of in "$SYMBOLS")" '\x1f'
	warns 'section*31' prof-encode -o out in
	cmp out "$CALC"
}

@test "sample: version 104 is read, and later features are refused by name" {
	copy "$CALC" in
	poke in 9 '\x68'
	prof-encode --strict in | cmp - "$CALC"
	poke in 9 '\x69'
	refuses 'in: *composite*' prof-merge in

	copy "$S22/calc.symlist.prof" in
	poke in $(($(entry_of in "$SYMBOLS") + 12)) '\x01'
	refuses 'in: *md5-prof-sym-list*' prof-merge in
	copy "$S22/calc-md5.md5.prof" in
	poke in $(($(entry_of in "$NAMES") + 12)) '\x0b'
	refuses 'in: *md5-indexed-tables*' prof-merge in
	copy "$S22/calc-md5.md5.prof" in
	poke in $(($(entry_of in "$OFFSETS") + 12)) '\x02'
	refuses 'in: *md5-indexed-tables*' prof-merge in
}

@test "sample: a wrong or missing offset table draws a warning, and is mended" {
	copy "$CALC" wrong
	poke wrong $(($(section_start wrong "$OFFSETS") + 2)) '\x05'
	warns offset prof-encode -o out wrong
	cmp out "$CALC"
	without_offsets "$CALC" missing
	warns offset prof-encode -o out missing
	cmp out "$CALC"
}

@test "sample: a file that is cut short is damaged" {
	local file size cut
	for file in "$S22"/calc.{binary,extbinary,symlist-zlib}.prof "$SAMPLE/trouble/sample-compact.afdo"; do
		size=$(wc -c <"$file")
		for cut in 10 40 $((size / 2)) $((size - 30)) $((size - 1)); do
			head -c "$cut" "$file" >in
			refuses 'in: *' prof-merge in
		done
	done
	head -c 1000 "$SAMPLE/src/calc.gcov" >in
	refuses 'in: *' prof-merge in
}

@test "sample: a raw file that ends between functions is truncated" {
	put 'f sample . afdo 9 1' 'g sample . afdo 5 1' | prof-encode --format binary -o whole
	# Head, name, total, and the numbers of records and inlinees.
	head -c $(($(wc -c <whole) - 5)) whole >in
	refuses 'in: *truncated*' prof-merge in
}

@test "sample: a bad name index or zlib stream is damage, of which --damaged=skip takes nothing" {
	local file
	copy "$CALC" index
	poke index $(($(section_start index "$PROFILES") + $(section_size index "$PROFILES") - 13)) '\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f'
	copy "$S22/calc.symlist-zlib.prof" zlib
	poke zlib $(($(section_start zlib "$PROFILES") + 60)) 'junk'
	for file in index zlib; do
		refuses "$file: *" prof-merge "$file"
		loses "$file" '1 0 1 0' prof-encode --damaged=skip -o out "$file" "$CALC"
		cmp out "$CALC"
	done
}

@test "sample: deep stacks and long lines survive every format" {
	local format name
	name=$(repeat 300 n)
	awk -v name="$name" 'BEGIN { for (stack = "."; n < 40; stack = stack ":" ++n "," name) print "f sample", stack, "afdo 1 0" }' >in
	put "$(repeat 100 "$name$name$name") sample . afdo 1 1" >>in
	for format in extbinary binary sampletext; do
		again --format "$format"
		prints_set "$(cat in)"
	done
}

@test "sample: nesting to 1000 is read, written and reshaped" {
	local form format
	for form in text line binary gcov; do
		"nested_$form" 999 >in
		[ "$(prof-encode in | prof-decode | wc -l)" -eq 1000 ]
	done
	nested_text 999 >in
	for format in binary sampletext; do
		prof-encode --format "$format" in | prof-encode --format sampletext | cmp - in
	done
	ok prof-reshape --flatten -o out in
	notes 'matched nothing' prof-filter --deep -x g -o out in
}

@test "sample: nesting past 1000 is refused" {
	local form
	for form in text line binary gcov; do
		"nested_$form" 1001 >in
		refuses 'in:*1000*' prof-encode -o out in
	done
	for form in line binary gcov; do
		"nested_$form" 200000 >in
		refuses 'in:*1000*' prof-encode -j 2 -o out in "$CALC"
	done
	put "[$(repeat 5000 'f:1 @ ')f]:1:0" >in
	refuses 'in:*1000*' prof-reshape --nest in
}

# Merging

@test "sample merge: counts add and saturate, flags and attributes are ORed, symbols unite" {
	put "f sample . afdo,fs,attr=1 $MAX 1" 'f line . 1 2' "f call . 1 $MAX g" 'f vcall . 1 1 V' 'a symbol' 'b symbol' >a
	put 'f sample . afdo,partial,attr=4 1 2' 'f line . 1 3' 'f line . 1/1 0' 'f call . 1 1 g' 'f vcall . 1 2 V' 'b symbol' >b
	warns 'counter overflow' prof-merge a b
	prints_set "f sample . afdo,fs,partial,attr=5 $MAX 3" 'f line . 1 5' 'f line . 1/1 0' "f call . 1 $MAX g" \
		'f vcall . 1 3 V' 'a symbol - - -' 'b symbol - - -'
	same "$(prof-merge b a)" "$output"
}

@test "sample merge: the latest layout wins" {
	put 'f sample . afdo,layout=12 1 1' >twelve
	put 'f sample . afdo,layout=10 1 1' >ten
	traits_are afdo,layout=12 ten twelve
	prof-encode -o out twelve "$SAMPLE/llvm-10/calc.symlist.prof"
	traits_are afdo,layout=12 out
	prof-encode -o out twelve "$CALC"
	traits_are afdo out
}

@test "sample merge: weighted sums are LLVM's" {
	need_llvm 22
	local pair
	for pair in calc:fs cs:cs probe:preinlined odd:calc; do
		set -- "$S22/${pair%:*}.extbinary.prof" "$S22/${pair#*:}.extbinary.prof"
		listing 22 "--weighted-input=3,$2" "--weighted-input=2,$1" 2>/dev/null >text
		prof-encode -o out -w "2,$1" -w "3,$2"
		reads_as 22 out text
	done
}

@test "sample merge: threads, order, lines and --sorted give one result" {
	set -- "$S22"/calc.{binary,symlist-zlib,split,partial}.prof "$S22"/{fs,odd,vtable}.extbinary.prof "$VENDOR"
	prof-encode -j 1 -o want "$@"
	prof-encode -j 4 "${@:4}" "${@:1:3}" | cmp - want
	prof-decode "$@" | shuffle 2 | prof-merge | prof-encode | cmp - want
	prof-decode "$@" | sort | prof-merge --sorted | prof-encode | cmp - want
}

@test "sample merge: hashed and named profiles meet by hash" {
	prof-merge -w "2,$CALC" | sample_facts - >want
	prof-merge "$S22/calc-md5.md5.prof" "$CALC" | sample_facts - >got
	agree want got
	prof-merge "$CALC" "$SAMPLE/llvm-11/calc-md5.compact.prof" | sample_facts - >got
	agree want got
	traits_are afdo,md5 "$CALC" "$S22/calc-md5.md5.prof"
}

@test "sample merge: contexts and probes do not mix with plain samples" {
	local kind
	for kind in cs probe; do
		exits 1 prof-merge "$CALC" "$S22/$kind.extbinary.prof"
		mentions calc.extbinary.prof "$kind.extbinary.prof"
		prof-decode "$S22/$kind.extbinary.prof" "$CALC" >in
		refuses '*' prof-encode -o out in
	done
}

@test "sample merge: different checksums stay apart until the largest is encoded" {
	put 'f sample .#7 afdo,probe 10 1' 'f line .#7 1 10' 'f sample .#8 afdo,probe 30 2' 'f line .#8 1 30' \
		'f sample . afdo,probe 1 1' 'f line . 1 1' >in
	ok prof-merge in
	prints_set "$(cat in)"
	warns checksum prof-encode -o out in
	ok prof-decode out
	prints 'f sample .#8 afdo,probe 31 3' 'f line .#8 1 31'
}

@test "sample merge: counters and samples share a stream, but not a file" {
	put 'f func 0x1 ir 3' 'f sample . afdo 1 1' >in
	ok prof-merge in
	prints_set "f func $H1 ir 3" 'f sample . afdo 1 1'
	refuses '*sample*' prof-encode -o out in
	refuses '*' prof-encode --format indexed -o out "$CALC"
	refuses '*' prof-encode --format extbinary -o out "$RUN"
	[ ! -e out ]
}

# Filtering

@test "sample filter: a function goes with its symbol, unless it is left cold" {
	ok prof-filter -x vendor_log "$VENDOR"
	same "$(cut -f 1 <<<"$output" | uniq | xargs)" 'hot main never_ran'
	includes 'main call . 2 300 vendor_log' 'main line .:3,vendor_log 1 2000'
	ok prof-filter -x vendor_log --leave-cold "$VENDOR"
	same "$(grep ^vendor_log <<<"$output")" $'vendor_log\tsymbol\t-\t-\t-'
}

@test "sample filter: --deep removes copies and targets, and leaves no unused name" {
	ok prof-filter --deep -x vendor_log "$VENDOR"
	prints_set 'hot sample . afdo,partial 9000 600' 'hot line . 1 9000' 'hot symbol - - -' 'never_ran symbol - - -' \
		'main sample . afdo,partial 3000 1' 'main line . 1 10' 'main line . 2 900' 'main call . 2 600 hot' 'main symbol - - -'
	prof-filter --deep --leave-cold -x vendor_log "$VENDOR" | prof-encode -o out
	same "$(section out "$NAMES" | tail -c +2 | tr '\0' ' ')" 'hot main '
	same "$(section out "$SYMBOLS" | tr '\0' ' ')" 'hot main never_ran vendor_log '
}

@test "sample filter: --deep corrects every total above, once, in any order of lines" {
	prof-decode "$CALC" | shuffle 6 >in
	ok prof-filter --deep -x '^mix$' in
	includes "run sample . afdo $((152212 - 16912 - 17940)) 24" "run sample .:3,next afdo $((33824 - 16912)) 0" \
		"op_add sample . afdo $((13776 - 8528)) 656"
	[[ $output != *mix* ]]
	ok prof-filter --deep -x '^(mix|next)$' in
	includes "run sample . afdo $((152212 - 33824 - 37076)) 24"
	put 'f sample . afdo 5 1' 'f sample .:1,g afdo 9 0' >in
	ok prof-filter --deep -x g in
	prints 'f sample . afdo 0 1'
}

@test "sample filter: --deep drops the contexts under a function that is named" {
	ok prof-filter --deep -x '^op_fib$' "$S22/cs.extbinary.prof"
	[[ $output != *op_fib* ]]
	includes 'fib sample . afdo,cs 199 516'
	ok prof-filter --deep -e '^gcd$' --type sample "$S22/cs.extbinary.prof"
	same "$(cut -f 5 <<<"$output" | sort -n | xargs)" '13 1895 14553'
}

@test "sample filter: a list of names reaches hashes" {
	put run >list
	ok prof-filter --keep list --type sample "$S22/calc-md5.md5.prof"
	same "$(cut -f 5 <<<"$output" | sort -n | xargs)" '16912 17940 33824 37076 152212'
}

@test "sample filter: counts select by total or by largest count, and pass a bare symbol" {
	kept() { prof-filter "$@" "$VENDOR" | cut -f 1 | uniq | xargs; }
	same "$(kept --top 1)" 'hot never_ran'
	same "$(kept --top 1 --leave-cold --type symbol)" 'hot main never_ran vendor_log'
	same "$(kept --hot 61)" 'hot never_ran'
	same "$(kept --hot 62)" 'hot main never_ran'
	same "$(kept --min-count 2000)" 'hot main never_ran'
	same "$(kept --min-count 2001)" 'hot never_ran'
	put 'f sample . afdo 0 3' 'g sample . afdo 0 0' 'g line . 1 0' 'h sample . afdo 9 0' >in
	ok prof-filter --nonzero in
	prints 'f sample . afdo 0 3' 'h sample . afdo 9 0'
}

# Encoding

@test "sample encode: missing nodes and lines are made from below" {
	put 'f line .:1,g:2,h 1 5' 'f line . 3 2' 'f call .:1,g 4 6 a' 'f call .:1,g 4 1 b' 'k sample . afdo,fs 1 1' >in
	again
	prints_set 'f sample . afdo,fs 14 0' 'f line . 3 2' 'f sample .:1,g afdo,fs 12 0' 'f line .:1,g 4 7' \
		'f call .:1,g 4 6 a' 'f call .:1,g 4 1 b' 'f sample .:1,g:2,h afdo,fs 5 0' 'f line .:1,g:2,h 1 5' 'k sample . afdo,fs 1 1'
}

@test "sample encode: one line of a context or probe profile is enough" {
	put 'g line f:1,.#9 1 5' >in
	again
	prints 'g sample f:1,.#9 afdo,cs,probe 5 0' 'g line f:1,.#9 1 5'
}

@test "sample encode: an empty profile needs --allow-empty" {
	need_llvm 22
	: >in
	exits 1 prof-encode --format extbinary -o out in
	exits 0 prof-encode --allow-empty --format extbinary -o out in
	same "$(encoding_of out)" extbinary
	ok listing 22 out
	prints
}

@test "sample encode: the summary is LLVM's" {
	need_llvm 22
	local name
	put 'f:30:1' ' 1: 10' ' 2: g:20' '  1: 20' '  !Attributes: 6' 'g:20:2' ' 1: 20' >counted-twice
	for name in "$S22"/{cs,csprobe,preinlined}.proftext counted-twice; do
		profdata 22 --extbinary -o theirs "$name"
		prof-encode -o ours "$name"
		cmp <(section theirs "$SUMMARY") <(section ours "$SUMMARY")
		same "$(section_flags ours "$SUMMARY")" "$(section_flags theirs "$SUMMARY")"
	done
}

@test "sample encode: --md5 hashes names but not symbols, and keeps the uniq flag" {
	need_llvm 22
	ok prof-encode --md5 -o out "$S22/calc.symlist.prof"
	reads_as 22 out "$S22/calc-md5.proftext"
	symbols_in out | cmp - "$SAMPLE/src/calc.syms"
	ok prof-encode --md5 -o out "$S22/probe.proftext"
	same "$(section_flags out "$NAMES")" 7
	traits_are afdo,probe,md5,uniq out
	prof-decode out | prof-encode -o rewritten
	same "$(section_flags rewritten "$NAMES")" 7
}

@test "sample encode: compression is asked for, not inherited" {
	prof-encode "$S22/calc.symlist-zlib.prof" | cmp - "$S22/calc.symlist.prof"
	ok prof-encode --compress -o out "$S22/calc.symlist.prof"
	(($(wc -c <out) * 100 <= $(wc -c <"$S22/calc.symlist-zlib.prof") * 115))
	(($(section_size out "$PROFILES") < $(section_size "$CALC" "$PROFILES")))
	prof-encode out | cmp - "$S22/calc.symlist.prof"
}

@test "sample encode: --llvm picks the layout" {
	layout() { prof-encode --strict --llvm "$1" -o out "$CALC" && sections_of out; }
	prof-encode --llvm 9 "$CALC" | cmp - "$S22/calc.binary.prof"
	prof-encode --llvm 10 "$S22/calc.symlist.prof" | cmp - "$SAMPLE/llvm-10/calc.symlist.prof"
	prof-encode --llvm 22 "$SAMPLE/llvm-10/calc.symlist.prof" | cmp - "$S22/calc.symlist.prof"
	same "$(layout 11)" '1 2 4 32 3'
	same "$(layout 12)" '1 2 4 32 3 5'
	same "$(layout 13)" '1 2 4 32 3 5'
	same "$(layout 14)" '1 2 6 4 32 3 5'
	same "$(layout 23)" '1 2 6 4 32 3 5'
}

@test "sample encode: releases 12 and 13 get contexts as strings, and 11 gets short hashes" {
	exits 0 prof-encode --llvm 12 -o out "$S22/cs.proftext"
	cmp <(section out "$NAMES") <(section "$SAMPLE/llvm-12/cs.extbinary.prof" "$NAMES")
	ok prof-encode --llvm 13 -o out "$S22/csprobe.proftext"
	same "$(prof-decode out)" "$(prof-decode "$SAMPLE/llvm-13/csprobe.zlib.prof")"
	ok prof-encode --llvm 11 --md5 -o out "$CALC"
	same "$(section_flags out "$NAMES")" 1
}

@test "sample encode: releases 16 and 19 read what is written for them" {
	local release name
	for release in 16 19; do
		need_llvm "$release"
		for name in calc odd fs cs csprobe probe preinlined; do
			prof-encode --strict --llvm "$release" --compress -o out "$S22/$name.extbinary.prof"
			reads_as "$release" out "$S22/$name.proftext"
		done
		warns vtable prof-encode --llvm "$release" -o out "$S22/vtable.extbinary.prof"
		grep -v ': vtables ' "$S22/vtable.proftext" >text
		reads_as "$release" out text
	done
}

@test "sample encode: what would be wrong is refused" {
	local name
	for name in cs probe; do
		refuses '*' prof-encode -o out --format binary "$S22/$name.extbinary.prof"
		refuses '*11*' prof-encode -o out --llvm 11 "$S22/$name.extbinary.prof"
	done
	refuses '*12*' prof-encode -o out --llvm 12 "$S22/fs.extbinary.prof"
	refuses '*release 10*' prof-encode -o out --llvm 9 --format extbinary "$CALC"
	refuses '*' prof-encode -o out --llvm 10 "$S22/calc-md5.md5.prof"
	refuses '*' prof-encode -o out --format binary "$S22/calc-md5.md5.prof"
	put 'f line . 65536 1' >in
	refuses '*6553[56]*' prof-encode -o out in
	[ ! -e out ]
}

@test "sample encode: names that LLVM's text cannot express are refused" {
	local line
	for line in '%20f sample . afdo 1 0' '%23f sample . afdo 1 0' '[f sample . afdo 1 0' 'f%0Ag sample . afdo 1 0' \
		'f sample .:1,2g afdo 1 0' 'f sample .:1,vtables%20g afdo 1 0' 'f call . 1 1 g:1%20h' \
		'f sample a::b:1,. afdo,cs 1 0' 'f sample a%20@%20b:1,. afdo,cs 1 0' \
		'f sample a:1,.:1,[g] afdo,cs 1 0' 'f call . 1 1 g:1%09h'; do
		put "$line" >in
		refuses '*' prof-encode --format sampletext -o out in
		ok prof-encode -o out in
	done
}

@test "sample encode: one warning lists what is left out" {
	local format
	for format in binary sampletext; do
		warns symbol prof-encode --format "$format" -o out "$VENDOR"
		mentions partial
	done
	warns checksum prof-encode --llvm 13 -o out "$S22/probe.extbinary.prof"
	warns attribute prof-encode --llvm 12 -o out "$S22/cs.extbinary.prof"
	warns vtable prof-encode --format binary -o out "$S22/vtable.extbinary.prof"
	exits 1 prof-encode --strict --format binary -o strict "$VENDOR"
	[ ! -e strict ]
}

@test "sample encode: text has hashes in decimal, with a warning" {
	exits 0 prof-encode --format sampletext -o out "$S22/calc-md5.md5.prof"
	mentions warning hash
	listing_facts "$S22/calc-md5.proftext" >want
	listing_facts out >got
	agree want got
}

@test "sample encode: LLVM reads each vtable count of our text once" {
	need_llvm 22
	put 'f sample . afdo,vtable 9 1' 'f line . 1 4' 'f sample .:1,g afdo,vtable 5 0' 'f vcall . 1 3 V' 'f vcall . 2 7 W' >in
	ok prof-encode --format sampletext -o text in
	profdata 22 --extbinary --extbinary-write-vtable-type-prof -o theirs text
	prof-encode in | cmp - theirs
}
