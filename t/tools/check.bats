#!/usr/bin/env bats
# prof-check.

load ../helpers
load ../heap
load ../sample

INDEXED=$TROUBLE/run-clang22.profdata

# is FILE COLUMNS [OPTION...]: the file passes, and these columns follow its path.
is() {
	ok prof-check "${@:3}" - <"$1"
	prints "- $2"
}

# finds VERDICT PATTERN FILE: the file fails with one line, which has that verdict and cause.
finds() {
	run -1 prof-check "$3"
	# shellcheck disable=SC2053
	[[ $(cut -f 1,7- <<<"$output") == "$3"$'\t'"$1"$'\t'$2 ]] || fail "expected $1: $2" "found: $output"
}

# as_in_llvm 'ARGUMENTS' FILE...: llvm-profdata 16, 19 and 22 read just the files listed for them.
as_in_llvm() {
	local file range release listed reads arguments wrong=()
	need_llvm 16
	need_llvm 19
	need_llvm 22
	read -r -a arguments <<<"$1"
	for file in "${@:2}"; do
		range=$(prof-check "$file" | cut -f 6)
		for release in 16 19 22; do
			listed=no reads=no
			[[ $range != - && $release -ge ${range%-*} && $release -le ${range#*-} ]] && listed=yes
			llvm "$release" llvm-profdata "${arguments[@]}" "$file" >/dev/null 2>&1 && reads=yes
			[ "$listed" = "$reads" ] || wrong+=("$file has $range, but does $release read it? $reads")
		done
	done
	[ ${#wrong[@]} -eq 0 ] || fail "${wrong[@]}"
}

@test "check: counter profiles" {
	is "$RUN" 'counters raw10 ir 8 19-22 sound'
	is "$TROUBLE/run-clang17.profraw" 'counters raw8 ir 8 14-17 sound'
	is "$TROUBLE/run-clang17.profdata" 'counters v10 ir 8 17-23 sound'
	is "$TROUBLE/front-end.profraw" 'counters raw10 fe 8 19-22 sound'
	is "$TROUBLE/single-byte.profraw" 'counters raw10 ir,byte 8 19-22 sound'
	is "$TROUBLE/two-counters.proftext" 'counters proftext ir 1 9-23 sound'
}

@test "check: heap profiles, a raw one with and without its program" {
	need_symbolizer
	is "$HEAP/trouble/memprof-llvm19.profdata" 'heap v12,memprof=0 - 1 19-19 sound'
	is "$BASIC.v4.profdata" 'heap v13,memprof=4 - 3 22-23 sound'
	is "$BASIC.memprofraw" 'heap raw5 - - 22-23 sound'
	is "$BASIC.memprofraw" 'heap raw5 - 3 22-23 sound' -b "$BASIC.exe"
	ok prof-check "$HEAP/llvm-22/combined.v4.profdata"
	same "$(cut -f 2-4 <<<"$output")" $'counters+heap\tv13,memprof=4\tir'
}

@test "check: sample profiles count functions and contexts, but not inlined copies" {
	is "$VENDOR" 'samples extbinary103 afdo,partial 3 14-23 sound'
	is "$SAMPLE/trouble/sample-compact.afdo" 'samples compact103 afdo,md5 3 9-16 sound'
	is "$S22/calc.binary.prof" "samples binary103 afdo $(grep -c '^[^ ]' "$S22/calc.proftext") 9-23 sound"
	is "$S22/cs.proftext" "samples sampletext afdo,cs $(grep -c '^\[' "$S22/cs.proftext") 13-23 sound"
}

@test "check: the releases that read temporal runs, and the probes and attributes of samples" {
	local metadata
	same "$(prof-check "$INSTR/llvm-17/temporal.profraw" | cut -f 6)" 17-17
	for metadata in '12 !CFGChecksum: 7' '13 !Attributes: 0'; do
		put f:1:1 ' 1: 1' "${metadata#??}" >in
		same "$(prof-check in | cut -f 6)" "${metadata%% *}-23"
	done
	same "$(prof-check "$S22/probe.proftext" | cut -f 6)" 14-23
	exits 0 prof-encode --llvm 13 -o old "$S22/probe.proftext"
	same "$(prof-check old | cut -f 6)" 12-13
}

@test "check: lines are for no release" {
	put 'f func 0x1 ir 1' 'g func 0x1 ir 1' >in
	is in 'counters lines ir 2 - sound'
}

@test "check: every input gets its line, in order, and one bad one gives status 1" {
	local threads
	mkdir runs
	cp "$RUN" 'runs/a b'
	cp "$TROUBLE/zero-tail.profraw" runs/b
	: >runs/c
	cp "$CALC" runs/d
	for threads in 1 4; do
		exits 1 prof-check -j "$threads" -o report runs absent
		same "$(awk '{ print $1, $7 }' report)" \
			"$(put 'runs/a%20b sound' 'runs/b damaged' 'runs/c empty' 'runs/d sound' 'absent unreadable')"
	done
	same "$(awk -F '\t' '{ print NF }' report | xargs)" '7 8 7 7 8'
}

@test "check: an empty file passes, except under --strict or --max-loss" {
	: >empty
	is empty '- - - 0 - empty'
	exits 1 prof-check --strict empty "$RUN"
	exits 1 prof-check --max-loss=49 empty "$RUN"
	ok prof-check --max-loss=50 empty "$RUN"
}

@test "check: a damaged file has its cause, and counts what salvage would take" {
	local file
	finds damaged 'offset *truncated*736 bytes found*' "$TROUBLE/cut-in-counters.profraw"
	same "$(cut -f 2-6 <<<"$output")" $'counters\traw10\tir\t4\t-'
	finds damaged '*on_error*9167741146841241208*' "$TROUBLE/wild-counter.profraw"
	for file in "$INDEXED" "$BASIC".{memprofraw,v3.profdata} "$CALC"; do
		head -c 500 "$file" >in
		finds damaged '*truncated*500 bytes found*' in
	done
	put 'f func 0x1 ir 1' 'g func 0x1 ir many' >in
	finds damaged 'line 2: *many*' in
	finds unreadable 'No such file*' absent
}

@test "check: a function in the wrong bucket, where a compiler would not find it" {
	local table buckets
	table=$(le "$INDEXED" 32 8)
	buckets=$(le "$INDEXED" "$table" 8)
	# Each bucket moves down by one.
	{
		head -c $((table + 16)) "$INDEXED"
		bytes "$INDEXED" $((table + 24)) $((8 * buckets - 8))
		bytes "$INDEXED" $((table + 16)) 8
		tail -c +$((table + 17 + 8 * buckets)) "$INDEXED"
	} >in
	finds damaged '*not in its bucket*' in
}

@test "check: a wrong offset table, or a summary without cutoffs, is a flaw that prof-encode mends" {
	without_offsets "$CALC" sample
	finds flawed '*offsets*' sample
	# The 16 cutoffs of three words become 48 more fields after the six.
	copy "$INDEXED" indexed
	poke indexed 72 '\x36\0\0\0\0\0\0\0\0'
	finds flawed '*cutoffs*' indexed
	prof-encode sample 2>/dev/null | cmp - "$CALC"
	prof-encode indexed 2>/dev/null | cmp - "$INDEXED"
}

@test "check releases: raw and indexed files" {
	untraced as_in_llvm show "$INSTR"/llvm-{16,19,23}/fe.profraw "$INSTR"/llvm-{9,17,19,22,23}/fe.profdata
}

@test "check releases: heap profiles" {
	untraced as_in_llvm show "$HEAP"/llvm-16/basic.v0.profdata "$HEAP"/llvm-19/basic.v{1,2}.profdata "$BASIC.v4.profdata"
}

@test "check releases: sample profiles" {
	untraced as_in_llvm 'show --sample' "$CALC" "$S22"/{csprobe.extbinary.prof,vtable.proftext} "$SAMPLE/trouble/sample-compact.afdo"
}

@test "check releases: counter text with later features" {
	untraced as_in_llvm show "$INSTR"/llvm-{17/temporal,19/mcdc,20/loop-entries,22/block-cov,22/vtable}.proftext
}

@test "check releases: a raw file without its value data" {
	untraced as_in_llvm show "$TROUBLE/continuous-killed.profraw"
}

@test "check releases: YAML in the layout of release 20" {
	untraced as_in_llvm 'merge -o out' "$HEAP/llvm-20/basic.v2.yaml" "$BASIC.v4.yaml"
}
