#!/usr/bin/env bats
# prof-data overlap, beside that of llvm-profdata 22.
# shellcheck disable=SC2154 # `run` sets $output

load ../helpers

COUNTERS=$INSTR/llvm-22
SAMPLES=$DATA/sample/llvm-22

# agree ARGUMENT...: both tools succeed and print the same, once it has been through $filter.
agree() {
	need_llvm 22
	llvm 22 llvm-profdata overlap "$@" | "${filter:-cat}" >theirs
	prof-data overlap "$@" | "${filter:-cat}" >ours
	diff -u theirs ours || fail "overlap $*"
}

# random_counters SEED: functions that may be missing, or differ in hash, length or sites.
random_counters() {
	awk -v seed="$1" "$AWK_RANDOM"'
	BEGIN {
		print ":csir"
		for (f = 0; f < 60; f++) {
			if (!pick(6))
				continue
			printf "f%d\n%s\n%d\n", f, pick(8) ? (f % 3 ? 1 : "1152921504606846977") : 2, n = 2 + !pick(8)
			while (n--)
				print pick(2) * pick(100)
			print 2
			for (kind = 0; kind < 2; kind++) {
				printf "%d\n%d\n", kind, sites = 1 + !pick(12)
				while (sites--) {
					print n = pick(4)
					for (first = pick(2); n--;)
						printf "%s%d:%d\n", kind ? "" : "f", first + n, pick(50)
				}
			}
		}
	}'
}

# random_samples SEED: small counts, so that many functions tie.
random_samples() {
	awk -v seed="$1" "$AWK_RANDOM"'
	function body(indent,    i) {
		for (i = 0; i < 3; i++)
			if (pick(3))
				printf "%s%d: %d\n", indent, i, pick(2) * pick(20)
		for (i = 0; i < 3 && length(indent) < 3; i++)
			if (!pick(3)) {
				printf "%s%d: g%d:9\n", indent, i / 2, i
				body(indent " ")
			}
	}
	BEGIN {
		for (f = 0; f < 80; f++)
			if (pick(4)) {
				printf "f%d:99:0\n", f
				body(" ")
			}
	}'
}

@test "counters of two runs, in each format" {
	for format in profdata profraw proftext; do
		agree --value-cutoff=0 "$COUNTERS"/{ir,ir-b}.$format
	done
	agree "$COUNTERS"/{fe,fe-b}.profdata
	agree --value-cutoff=0 "$COUNTERS"/vtable.{profraw,profdata}
	agree --value-cutoff=0 "$COUNTERS"/shlib.{profraw,profraw}
	agree "$COUNTERS"/{fe,ir}.profdata
}

@test "functions that are unique, mismatched, never run or context-sensitive" {
	random_counters 1 >a
	random_counters 2 >b
	agree --value-cutoff=0 a b
	agree --value-cutoff 80 --function=f1 b a
	agree a b --cs --instr
	agree --cs "$COUNTERS"/{cs,cs-sum}.profdata
}

@test "copies of a function in the base are added up, unless their lengths differ" {
	{
		echo :ir
		put f 1 2 1 3 1 0 1 2 g:4 h:1
		put f 2 2 8 8
		put f 1 3 9 9 9 1 0 1 1 g:50
		put f 1 2 7 0 1 0 1 2 h:6 i:2
	} >a
	{
		echo :ir
		put f 1 2 2 2 1 0 1 2 g:3 h:3
		put f 3 1 5
	} >b
	agree --value-cutoff=0 a b
}

@test "the overlap of counters is the sum of the smaller shares" {
	put f 1 2 1 3 >a
	put f 1 2 2 2 >b
	ok prof-data overlap a b -o report
	grep -x '  Edge profile overlap: 75.000%' report
}

@test "a profile without counts leaves nothing to compare" {
	put f 1 1 0 >zero
	put f:0:0 ' 1: 0' >none
	warns 'zero has no counts' prof-data overlap "$RUN" zero
	prints
	warns 'no context-sensitive counts' prof-data overlap --cs "$RUN" "$RUN"
	agree --sample none none
	agree --sample "$SAMPLES/calc.proftext" none
}

@test "samples of real programs" {
	agree --sample --similarity-cutoff=900000 "$SAMPLES"/{calc.binary.prof,fs.proftext}
	agree --sample --function=op_ "$SAMPLES"/{probe,preinlined}.extbinary.prof
	agree --sample --value-cutoff=1000 "$SAMPLES"/{calc.proftext,vtable.extbinary.prof}
	agree --sample "$SAMPLES"/{calc-md5.md5.prof,calc.proftext}
	agree --sample "$SAMPLES"/odd.{proftext,extbinary.prof}
}

@test "samples with unique functions, blocks and inlined functions, and rows that tie" {
	[ "$(uname)" = Linux ] || skip "LLVM may be built on another C++ library"
	random_samples 1 >a
	random_samples 2 >b
	agree --sample --value-cutoff=0 a b
	agree --sample --similarity-cutoff=500000 --function=f7 b a
	agree --sample --similarity-cutoff=1000000 a a
}

@test "a function with no block in common is not less similar than 0" {
	put f:0:0 ' 1: 1' ' 2: 1' ' 3: 1' ' 4: 1' ' 5: 1' ' 6: 1' ' 7: 1' ' 8: 1' ' 9: 1' >a
	sed 's/^ / 1/' a >b
	agree --sample a b
}

@test "contexts, of which equally heavy ones may come in another order" {
	awk '/^ [0-9.]+: [0-9]+$/ { sub(/[0-9]+$/, $2 + NR) } 1' "$SAMPLES/cs.proftext" >changed
	agree --sample --function='run:5.1 @ op_gcd' "$SAMPLES/cs.extbinary.prof" changed
	filter='sort' agree --sample --value-cutoff=0 changed "$SAMPLES/cs.proftext"
	filter='sort' agree --sample --value-cutoff=0 "$SAMPLES"/csprobe.{proftext,extbinary.prof}
}

@test "what cannot be compared is refused" {
	touch empty
	refuses '*/cs.proftext, which has contexts, with */calc.proftext, *' \
		prof-data overlap --sample "$SAMPLES"/{calc,cs}.proftext
	refuses '*/probe.proftext, which has probes*' prof-data overlap --sample "$SAMPLES"/{probe,calc}.proftext
	refuses '*samples need --sample*' prof-data overlap "$RUN" "$SAMPLES/calc.proftext"
	refuses '*not a sample profile' prof-data overlap --sample "$SAMPLES/calc.proftext" "$RUN"
	refuses 'empty: the file is empty' prof-data overlap empty "$RUN"
	refuses 'missing: *' prof-data overlap "$RUN" missing
	refuses '*expected BASE TEST*' prof-data overlap "$RUN"
}

# bats test_tags=corpus
@test "corpus: each release against the next, and production profiles" {
	need_corpus
	for release in {9..21}; do
		agree --value-cutoff=0 "$PROF_CORPUS"/instr/llvm-{"$release",$((release + 1))}/ir.profdata
	done
	agree --sample --value-cutoff=0 "$PROF_CORPUS"/public/{liblog,libbinder}.afdo
}
