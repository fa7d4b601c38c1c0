#!/usr/bin/env bats
# What clang takes from our sample profiles. llvm-profdata reads files that clang silently ignores.

load ../helpers
load ../sample

LINES_MODE=-fdebug-info-for-profiling
PROBE_MODE=-fpseudo-probe-for-profiling

# compile RELEASE PROFILE CLANG-ARGUMENT...: the ".__uniq." suffixes depend on the path src/calc.c.
compile() {
	[ -d src ] || { mkdir src && copy "$SAMPLE/src/calc.c" src/calc.c; }
	llvm "$1" clang --target=x86_64-linux-gnu -O2 -gline-tables-only "-fprofile-sample-use=$2" -S -o - "${@:3}" src/calc.c
}

# applied RELEASE PROFILE MODE: the samples that clang applies, and the entry counts.
applied() {
	compile "$@" -emit-llvm -Rpass-analysis=sample-profile 2>&1 |
		grep -o -E 'Applied [0-9]+ samples.*|function_entry_count", i64 -?[0-9]+' | sort
}

# applies_like RELEASE MODE FILE OPTION...: clang takes as much from our copy as from LLVM's file.
applies_like() {
	[ -e "${3##*/}.applied" ] || applied "$1" "$3" "$2" >"${3##*/}.applied"
	grep -q 'Applied [1-9]' "${3##*/}.applied"
	prof-decode "$3" | shuffle 9 | prof-encode --strict --llvm "$1" "${@:4}" -o ours
	applied "$1" ours "$2" >got
	agree "${3##*/}.applied" got
}

applies() {
	need_llvm "$1" clang
	applies_like "$1" "$LINES_MODE" "$CALC"
	grep -q 'function_entry_count", i64 25$' got
	applies_like "$1" "$LINES_MODE" "$CALC" --format binary
	applies_like "$1" "$LINES_MODE" "$CALC" --format sampletext
	applies_like "$1" "$LINES_MODE" "$CALC" --md5 --compress
	applies_like "$1" "$LINES_MODE" "$S22/cs.extbinary.prof"
	applies_like "$1" "$PROBE_MODE" "$S22/csprobe.extbinary.prof" --compress
	applies_like "$1" "$PROBE_MODE" "$S22/preinlined.extbinary.prof"
}

# placed RELEASE PROFILE [FUNCTION]: the sections of a hot function, one that never ran, and one that is new.
placed() {
	mkdir -p src
	put 'unsigned added_later(unsigned x) { return x * sink; }' | cat "$SAMPLE/src/calc.c" - >src/calc.c
	compile "$1" "$2" "$LINES_MODE" -ffunction-sections | grep -o -E "\.text[a-z.]*\.(run|report_error|added_later${3:+|$3})" | sort -u | xargs
}

declares_cold() {
	need_llvm "$1" clang
	prof-encode --llvm "$1" -o bare "$CALC"
	same "$(placed "$1" bare)" '.text.added_later .text.hot.run .text.report_error'
	awk '{ print $1, "symbol" }' "$SAMPLE/src/calc.syms" | prof-encode --llvm "$1" -o listed "$CALC" -
	same "$(placed "$1" listed)" '.text.added_later .text.hot.run .text.unlikely.report_error'
}

@test "sample clang 16: samples are applied from every encoding" { applies 16; }
@test "sample clang 19: samples are applied from every encoding" { applies 19; }
@test "sample clang 22: samples are applied from every encoding" { applies 22; }

@test "sample clang 16: the symbol list tells a function that never ran from a new one" { declares_cold 16; }
@test "sample clang 19: the symbol list tells a function that never ran from a new one" { declares_cold 19; }
@test "sample clang 22: the symbol list tells a function that never ran from a new one" { declares_cold 22; }

@test "sample clang: split, probe and hashed context profiles are applied" {
	need_llvm 22 clang
	applies_like 22 "$LINES_MODE" "$S22/calc.split.prof"
	applies_like 22 "$LINES_MODE" "$S22/cs-md5.md5.prof"
	applies_like 22 "$PROBE_MODE" "$S22/probe.extbinary.prof"
	applies_like 22 "$PROBE_MODE" "$S22/probe.extbinary.prof" --md5
}

@test "sample clang: the layouts of releases 10 and 12, and a mended offset table, are applied" {
	need_llvm 22 clang
	local file
	prof-encode --llvm 10 -o 10 "$CALC"
	prof-encode --llvm 12 -o 12 "$CALC"
	without_offsets "$CALC" broken
	warns offset prof-encode -o mended broken
	applied 22 "$CALC" "$LINES_MODE" >want
	for file in 10 12 mended; do
		applied 22 "$file" "$LINES_MODE" >got
		agree want got
	done
}

@test "sample clang: nm makes the symbol list" {
	need_llvm 22 clang llvm-nm
	llvm 22 clang --target=x86_64-linux-gnu -O2 -c -o calc.o "$SAMPLE/src/calc.c"
	llvm 22 llvm-nm calc.o | awk '$2 ~ /[Tt]/ { print $3, "symbol" }' | prof-encode -o out "$CALC" -
	cmp out "$S22/calc.symlist.prof"
}

@test "sample clang: a dropped function is unknown, or cold if it is left so" {
	need_llvm 22 clang
	prof-filter --deep -x '^op_fib$' "$S22/calc.symlist.prof" | prof-encode -o unknown
	[[ $(placed 22 unknown op_fib) == *.text.op_fib* ]]
	prof-filter --deep --leave-cold -x '^op_fib$' "$S22/calc.symlist.prof" | prof-encode -o cold
	[[ $(placed 22 cold op_fib) == *.text.unlikely.op_fib* ]]
}

@test "sample clang: the partial flag reaches the module" {
	need_llvm 22 clang
	prof-decode "$CALC" | sed 's/afdo/afdo,partial/' | prof-encode -o out
	compile 22 out "$LINES_MODE" -emit-llvm >out.ll
	grep -q '"IsPartialProfile", i64 1' out.ll
}
