#!/usr/bin/env bats
# prof-diff.

load ../helpers
load ../heap
load ../sample

I22=$INSTR/llvm-22
RUST=$DATA/renames/rust-metadata

# similarity_is FIGURE A B
similarity_is() {
	ok prof-diff "$2" "$3"
	same "${lines[0]}" "similarity"$'\t'"$1"
}

# overlaps_as_llvm A B [OPTION]
overlaps_as_llvm() {
	similarity_is "$(llvm 22 llvm-profdata overlap "${@:3}" "$1" "$2" |
		awk '/Edge profile overlap:|Whole program profile similarity:/ { print $NF }')" "$1" "$2"
}

@test "diff: the similarity of counters is LLVM's overlap" {
	need_llvm 22
	local name
	for name in ir fe mcdc temporal; do
		overlaps_as_llvm "$I22/$name.profraw" "$I22/$name-b.profdata"
	done
	overlaps_as_llvm "$I22/ir-sum.proftext" "$I22/ir.profraw"
	overlaps_as_llvm "$I22/cxx.profdata" "$I22/cxx-sparse.profdata"
	overlaps_as_llvm "$I22/ir.profdata" "$RUN"
}

@test "diff: the similarity of samples is LLVM's" {
	need_llvm 22
	overlaps_as_llvm "$CALC" "$S22/fs.proftext" --sample
	overlaps_as_llvm "$S22/fs.proftext" "$CALC" --sample
	overlaps_as_llvm "$S22/probe.proftext" "$S22/preinlined.proftext" --sample
	sed 's/^ 1: 1196/ 1: 9000/; s/^ 6: 329/ 8: 329/; s/run:4.1/run:4.2/' "$S22/cs.proftext" >moved
	overlaps_as_llvm "$S22/cs.proftext" moved --sample
}

@test "diff: context-sensitive counters count only when no others are shared" {
	ok prof-diff "$I22/cs-sum.profdata" "$I22/ir.profdata"
	prints 'similarity 100.000%'
	ok prof-diff "$I22/cs.profraw" "$I22/cs.profdata"
	prints 'similarity 100.000%'
	need_llvm 22
	overlaps_as_llvm "$I22/cs-sum.profdata" "$I22/ir-b.profdata"
	overlaps_as_llvm "$I22/cs.profdata" "$I22/cs-sum.profdata" --cs
}

@test "diff: each kind of change, largest first" {
	put 'up func 0x1 ir 10' 'down func 0x1 ir 25 25' 'old func 0x1 ir 15' 'edited func 0x1 ir 20' 'even func 0x1 ir 5' >a
	put 'up func 0x1 ir 90' 'down func 0x1 ir 20 20' 'new func 0x1 ir 18' 'edited func 0x2 ir 42' 'even func 0x1 ir 10' >b
	ok prof-diff a b
	prints 'similarity 35.000%' 'gained +35.000% 10.000% 45.000% up' 'lost -30.000% 50.000% 20.000% down' \
		'rehashed +1.000% 20.000% 21.000% edited' 'removed -15.000% 15.000% 0.000% old' 'added +9.000% 0.000% 9.000% new'
}

@test "diff: another number of counters is a new hash" {
	ok prof-diff <(put 'f func 0x1 ir 1 1') <(put 'f func 0x1 ir 1 1 0')
	prints 'similarity 0.000%' 'rehashed +0.000% 100.000% 100.000% f'
}

@test "diff: neither the length of a run nor its format matters" {
	ok prof-diff "$TROUBLE/run-clang22.profdata" - < <(prof-merge -w 7,"$RUN")
	prints 'similarity 100.000%'
	ok prof-diff "$S22/calc.proftext" "$S22/calc-md5.md5.prof"
	prints 'similarity 100.000%'
}

@test "diff: a directory is the sum of its files" {
	mkdir runs
	put 'f func 0x1 ir 1 0' >runs/1
	put 'f func 0x1 ir 0 3' >runs/2
	similarity_is 75.000% runs runs/2
}

@test "diff: between clang 17 and 22 only op_mul has a new hash" {
	ok prof-diff "$TROUBLE/run-clang17.profdata" "$RUN"
	same "$(awk 'NR > 1 && $1 != "lost" && $1 != "gained" { print $1, $5 }' <<<"$output")" 'rehashed src/app/main.c;op_mul'
}

@test "diff: samples change by their totals and checksums" {
	put 'f sample .#1 afdo,probe 60 0' 'f line .#1 1 60' 'g sample .#2 afdo,probe 40 0' 'g line .#2 1 40' >a
	put 'f sample .#1 afdo,probe 20 0' 'f line .#1 1 20' 'g sample .#3 afdo,probe 80 0' 'g line .#3 1 80' >b
	ok prof-diff a b
	same "${lines[1]}|${lines[2]}" $'rehashed\t+40.000%\t40.000%\t80.000%\tg|lost\t-40.000%\t60.000%\t20.000%\tf'
}

@test "diff: heap contexts are compared by their allocations" {
	# make_scratch allocates 10 times of 13, then 20 of 23: 10/13 + 3/23.
	ok prof-diff "$BASIC.v3.profdata" "$BASIC-short.v3.profdata"
	prints 'similarity 89.967%' "gained +10.033% 76.923% 86.957% $(md5 "$SCRATCH")" \
		"lost -6.689% 15.385% 8.696% $(md5 "$BUFFER")" "lost -3.344% 7.692% 4.348% $(md5 "$ARCHIVE")"
}

@test "diff: of counters and heap contexts, the less similar are shown" {
	put 'f func 0x1 ir 9000' 'f alloc .:1/1 memprof=3 1 8 0 0' 'g alloc .:1/1 memprof=3 3 8 0 0' >a
	put 'f func 0x1 ir 9000' 'f alloc .:1/1 memprof=3 3 8 0 0' 'g alloc .:1/1 memprof=3 1 8 0 0' >b
	ok prof-diff a b
	prints 'similarity 50.000%' 'gained +50.000% 25.000% 75.000% f' 'lost -50.000% 75.000% 25.000% g'
}

@test "diff: profiles that cannot be compared are refused" {
	refuses 'cannot compare counters with samples' prof-diff "$RUN" "$CALC"
	refuses 'cannot compare heap contexts with counters' prof-diff "$BASIC.v3.profdata" "$RUN"
	refuses '*run-clang22.profraw*front-end.profraw*' prof-diff "$RUN" "$TROUBLE/front-end.profraw"
	refuses '*context*' prof-diff "$CALC" "$S22/cs.proftext"
	refuses '*cut-in-counters.profraw*' prof-diff "$RUN" "$TROUBLE/cut-in-counters.profraw"
	same "$output" ''
}

@test "diff: --min-similarity judges the printed figure, and the report is still written" {
	put 'f func 0x1 ir 1 2' >a
	put 'f func 0x1 ir 0 1' >b
	ok prof-diff --min-similarity 66.667 a b
	refuses 'the similarity is 66.667%, less than 66.668%' prof-diff --min-similarity 66.668% -o report a b
	same "$(cat report)" $'similarity\t66.667%'
	ok prof-diff --min-similarity 100 a a
	exits 1 prof-diff --renames --min-similarity 90 a b
}

@test "diff: a profile without counts passes no gate" {
	put 'f func 0x1 ir 0' >zero
	refuses 'the similarity is 0.000%*' prof-diff --min-similarity 1 zero zero
	exits 1 prof-diff --min-similarity 1 "$TROUBLE/killed-empty.profraw" "$RUN"
	mentions killed-empty.profraw 'the similarity is 0.000%'
}

@test "diff: wrong usage" {
	exits 2 prof-diff "$RUN"
	exits 2 prof-diff "$RUN" "$RUN" "$RUN"
	exits 2 prof-diff - -
	exits 2 prof-diff -w 2,"$RUN" "$RUN" "$RUN"
	exits 2 prof-diff --min-similarity 101 "$RUN" "$RUN"
}

@test "diff: --renames carries a Rust profile over to another build" {
	# Only main keeps its name, with 1 of 296 counts.
	similarity_is 0.338% "$RUST"-{b,c}.profraw
	prof-diff --renames -o map "$RUST"-{b,c}.profraw
	same "$(grep -c . map)" 6
	prof-rename --map map "$RUST-b.profraw" | prof-encode -o renamed.profdata
	need_llvm 22
	same "$(llvm_facts 22 renamed.profdata)" "$(llvm_facts 22 "$RUST-c.profraw")"
}

@test "diff: --renames follows moved files" {
	prof-decode "$RUN" | sed 's|src/|lib/|g' >moved
	ok prof-diff --renames "$RUN" moved
	prints 'src/app/main.c;op_add lib/app/main.c;op_add' 'src/app/main.c;op_mul lib/app/main.c;op_mul' \
		'src/app/main.c;startup lib/app/main.c;startup' 'src/third_party/sum.c;mix lib/third_party/sum.c;mix'
}

@test "diff: --renames sees through crate hashes, suffixes and escapes" {
	put {_RNvCs1a_1r1f,_RNvCs1a_1r1g,h.llvm.1,i.__uniq.1,'a%20b.c;j'}' func 0x1 ir 1' >a
	put {_RNvCs2bc_1r1f,_RNvCs2bc_1r1g,h.llvm.22,i.__uniq.22,'c%2Cd.c;j'}' func 0x1 ir 1' >b
	prof-diff --renames a b >map
	same "$(prof-rename --map map a | prof-merge)" "$(prof-merge b)"
}

@test "diff: --renames pairs unlike names by a structure that no other has" {
	ok prof-diff --renames <(put 'f func 0x1 ir 1 2') <(put 'g func 0x1 ir 5 0')
	prints 'f g'
	ok prof-diff --renames <(put f:3:0 ' 1: 1' ' 4.1: 2') <(put g:9:0 ' 1: 4' ' 4.1: 5')
	prints 'f g'
	ok prof-diff --renames <(put 'a.c;f alloc .:3/9 memprof=3 1 8 0 0') <(put 'b.c;f alloc .:3/9 memprof=3 1 8 0 0')
	prints 'a.c;f b.c;f'
}

@test "diff: --renames leaves out what is ambiguous, changed or too plain to tell" {
	put {f,g}' func 0x1 ir 1 2' 'a.c;edited func 0x2 ir 1 2' 'getter func 0x4 ir 1' {x,y}'.c;twin func 0x5 ir 1 2' >a
	put 'h func 0x1 ir 1 2' 'b.c;edited func 0x3 ir 1 2' 'setter func 0x4 ir 1' {c,d}'.c;twin func 0x5 ir 1 2' >b
	ok prof-diff --renames a b
	same "$output" ''
	ok prof-diff --renames <(put "$(md5 f) func 0x1 ir 1") <(put "$(md5 g) func 0x1 ir 1")
	same "$output" ''
}

@test "diff: a pair of kinds that do not mix cannot be compared" {
	put "f func $H1 ir 1" >a
	put "f func $H1 fe 1" >b
	local message='cannot compare an IR-level profile (ir), from a:1, with a front-end profile (fe), from b:1'
	refuses "$message" prof-diff a b
	refuses "$message" prof-subtract a b
}

@test "diff: a hash has a context-sensitive bit only in a profile that says cs" {
	put 'f func 0x1000000000000001 ir 3 1' 'g func 0x2 ir 4' >a
	put 'f func 0x1000000000000001 ir 1 3' 'g func 0x2 ir 4' >b
	ok prof-diff a b
	includes 'similarity 75.000%'
}

@test "diff: contexts that differ in an inline flag are different" {
	put 'f alloc m:1/1,g:1/1,.:1/2 - 1 100 10 1' >a
	put 'f alloc m:1/1,g:1/1i,.:1/2 - 1 200 20 2' >b
	exits 1 prof-diff --min-similarity 1 a b
}

# Leaves a.profdata and b.profdata: one first round, and second rounds of different work.
two_rounds() {
	need_llvm 22 clang
	cat >app.c <<-'END'
		volatile int sink;
		static void step(int n) { if (n % 3) sink++; else sink = n; }
		__attribute__((noinline)) void up(int n) { for (int i = 0; i < n; i++) step(i); }
		__attribute__((noinline)) void down(int n) { while (n--) step(3 * n); }
		int main(int argc, char **argv) { up(argc > 1 ? 10 : 900); down(100 * argc); }
	END
	llvm 22 clang -O2 -fprofile-generate -o first app.c
	LLVM_PROFILE_FILE=first.profraw ./first
	llvm 22 llvm-profdata merge -o first.profdata first.profraw
	llvm 22 clang -O2 -fprofile-use=first.profdata -fcs-profile-generate -o second app.c
	LLVM_PROFILE_FILE=a.profraw ./second
	LLVM_PROFILE_FILE=b.profraw ./second other
	llvm 22 llvm-profdata merge -o a.profdata first.profdata a.profraw
	llvm 22 llvm-profdata merge -o b.profdata first.profdata b.profraw
}

@test "diff: --cs gives LLVM's overlap --cs, or a note without it" {
	local figure
	two_rounds
	# Given both rounds, LLVM adds the first one's counts in, and passes 100%.
	figure=$(llvm 22 llvm-profdata overlap --cs {a,b}.profraw | awk '/Edge profile overlap:/ { print $NF }')
	ok prof-diff --cs {a,b}.profdata
	includes "similarity $figure"
	same "$(awk '$5 == "up" { print $1 }' <<<"$output")" lost
	exits 1 prof-diff --cs --min-similarity 90 {a,b}.profdata
	notes "are $figure similar; --cs compares them" prof-diff --min-similarity 100 {a,b}.profdata
	prints 'similarity 100.000%'
	ok prof-diff a.profdata a.profdata
}

@test "diff: --cs sees new hashes and new names" {
	put 'f func 0x1 ir,cs 5' 'f func 0x1000000000000001 ir,cs 1 2' >a
	put 'f func 0x1 ir,cs 5' 'f func 0x1000000000000002 ir,cs 1 2' >b
	put 'f func 0x1 ir,cs 5' 'g func 0x1000000000000001 ir,cs 1 2' >c
	notes 'are 0.000% similar' prof-diff a b
	ok prof-diff --cs a b
	prints 'similarity 0.000%' 'rehashed +0.000% 100.000% 100.000% f'
	ok prof-diff --cs --renames a c
	prints 'f g'
}

@test "diff: --cs needs context-sensitive counters" {
	refuses 'the first profile has no context-sensitive *' prof-diff --cs "$I22"/{ir,cs-sum}.profdata
	refuses 'the second profile has no context-sensitive *' prof-diff --cs "$I22"/{cs-sum,ir}.profdata
}
