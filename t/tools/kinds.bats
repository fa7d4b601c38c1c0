#!/usr/bin/env bats
# Every tool that holds a sum refuses kinds that do not mix. merge.bats has the kinds themselves.

load ../helpers

# refused_by_all COMMAND...: by these or the usual tools, no sum is made of one.in and
# other.in, and both are named.
refused_by_all() {
	local tool inputs
	for tool in prof-merge 'prof-merge -j 1 --damaged=skip' 'prof-merge -j 2 --damaged=salvage' \
		'prof-encode -o out' prof-top prof-fold prof-diff prof-subtract 'prof-scale --total 100' \
		'prof-filter --top 1' 'prof-filter --hot 50' "$@"; do
		for inputs in 'one.in other.in' 'other.in one.in'; do
			# shellcheck disable=SC2086 # words
			exits 1 $tool $inputs && mentions one.in other.in || return
		done
	done
	exits 1 prof-merge -w 2,one.in -w 3,other.in && mentions one.in other.in && [ ! -e out ]
}

encode_both() { prof-encode -o one.in one.in && prof-encode -o other.in other.in; }

probes_and_lines() {
	put 'f sample . afdo,probe 10 1' 'f line . 1 10' >one.in
	put 'f sample . afdo 5 1' 'f line . 1 5' >other.in
}

@test "kinds: prof-filter --deep does not add probe samples to line samples" {
	probes_and_lines
	run -1 bash -o pipefail -c 'prof-filter --deep -x zzz one.in other.in | prof-encode -o out'
	[ ! -e out ]
}

@test "kinds: prof-filter --deep does not add contexts to plain samples" {
	put 'f sample . afdo,cs 10 1' 'f line . 1 10' >one.in
	put 'f sample . afdo 5 1' 'f line . 1 5' >other.in
	run -1 bash -o pipefail -c 'prof-filter --deep -x zzz one.in other.in | prof-encode -o out'
	[ ! -e out ]
}

@test "kinds: no tool adds probe samples to line samples" {
	local tools=('prof-reshape --flatten' 'prof-data merge --sample -o out')
	probes_and_lines
	untraced refused_by_all "${tools[@]}"
	encode_both
	untraced refused_by_all "${tools[@]}"
}

@test "kinds: no tool adds front-end counters to IR ones" {
	put 'f func 0x1 fe 1' >one.in
	put 'f func 0x1 ir 1' >other.in
	untraced refused_by_all 'prof-data merge -o out'
	encode_both
	untraced refused_by_all 'prof-data merge -o out'
}

@test "kinds: no tool adds raw byte coverage to raw counts" {
	cp "$RUN" one.in
	cp "$TROUBLE/single-byte.profraw" other.in
	untraced refused_by_all 'prof-data merge -o out'
}
