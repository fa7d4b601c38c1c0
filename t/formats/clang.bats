#!/usr/bin/env bats
# From end to end: real programs, and what clang and llvm-cov make of our profile and of llvm-profdata's.

load ../helpers

# profile RELEASE CLANG-ARGUMENT...: build a program, run it three ways, and let LLVM index the runs.
profile() {
	need_llvm "$1" clang llvm-cov
	cp -R "$DATA/src" .
	llvm "$1" clang -w -o program "${@:2}"
	LLVM_PROFILE_FILE=runs/1.profraw ./program >/dev/null
	LLVM_PROFILE_FILE=runs/2.profraw ./program 1000 >/dev/null
	LLVM_PROFILE_FILE=runs/3.profraw ./program 70 >/dev/null
	llvm "$1" llvm-profdata merge -j 1 -o theirs.profdata runs/*
}

# same_ir RELEASE SOURCE: optimising with either profile gives the same IR, and that IR has counts.
same_ir() {
	local who
	for who in ours theirs; do
		llvm "$1" clang -O2 -Werror -fprofile-use="$who.profdata" -S -emit-llvm -o "$who.ll" "$2"
	done
	diff theirs.ll ours.ll
	grep -q '"function_entry_count", i64 [1-9]' ours.ll
}

# same_coverage RELEASE: llvm-cov exports the same regions, branches and totals from either profile.
same_coverage() {
	local who
	for who in ours theirs; do
		llvm "$1" llvm-cov export -instr-profile="$who.profdata" program >"$who.json"
		llvm "$1" llvm-cov report -instr-profile="$who.profdata" program >"$who.report" 2>&1
	done
	cmp theirs.json ours.json
	diff theirs.report ours.report
	grep -q '"covered":[1-9]' ours.json
}

# entry_counts FILE.ll: each function that has a profile, and how often it was entered.
entry_counts() {
	awk '
	/^define/ && match($0, /!prof ![0-9]+/) {
		node = substr($0, RSTART + 6, RLENGTH - 6)
		match($0, /@[^(]+/)
		owner[substr($0, RSTART + 1, RLENGTH - 1)] = node
	}
	/"function_entry_count"/ { count[$1] = $5 + 0 }
	END { for (name in owner) print name, count[owner[name]] }' "$1" | sort
}

pgo() {
	profile "$1" -O2 -fprofile-generate src/calls.c src/util.c
	prof-merge runs/ | prof-filter -x '^third_party' | prof-encode -o ours.profdata
	same_ir "$1" src/calls.c
	grep -q '"VP"' ours.ll
}

coverage() {
	profile "$1" -fprofile-instr-generate -fcoverage-mapping src/calls.c src/util.c
	prof-encode -o ours.profdata runs/
	same_coverage "$1"
	same_ir "$1" src/calls.c
}

mcdc() {
	profile "$1" -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc src/logic.c
	prof-decode runs/ | shuffle 1 | prof-encode -o ours.profdata
	same_coverage "$1"
	grep -q '"mcdc":{"count":[1-9][0-9]*,"covered":[1-9]' ours.json
}

@test "clang 16: IR-level profiles optimise alike" { pgo 16; }
@test "clang 19: IR-level profiles optimise alike" { pgo 19; }
@test "clang 22: IR-level profiles optimise alike" { pgo 22; }

@test "clang 16: front-end profiles give the same coverage and IR" { coverage 16; }
@test "clang 19: front-end profiles give the same coverage and IR" { coverage 19; }
@test "clang 22: front-end profiles give the same coverage and IR" { coverage 22; }

@test "clang 19: MC/DC coverage is the same" { mcdc 19; }
@test "clang 22: MC/DC coverage is the same" { mcdc 22; }

@test "clang 22: a filtered profile has the bytes of llvm-profdata's" {
	profile 22 -O2 -fprofile-generate src/app/main.c src/third_party/sum.c
	llvm 22 llvm-profdata merge -j 1 --no-function='^src/third_party' -o want runs/*
	prof-merge runs/ | prof-filter -x '^src/third_party' | prof-encode --llvm 22 | cmp want -
}

@test "clang 16: static functions get their counts from a profile of clang 22" {
	need_llvm 16 clang
	profile 22 -O2 -fprofile-generate src/app/main.c src/third_party/sum.c
	prof-encode --llvm 16 -o ours.profdata runs/
	llvm 16 clang -O2 -w -fprofile-use=ours.profdata -S -emit-llvm -o ours.ll src/app/main.c
	# Three runs, and nine in ten of their 1070 indirect calls. The hash of op_mul differs between the releases.
	same "$(entry_counts ours.ll | grep -E '^(op_add|startup) ')" "$(put 'op_add 963' 'startup 3')"
}
