#!/usr/bin/env bats
# prof-data show on counter and heap profiles, against llvm-profdata 22.

load ../helpers
load ../heap

NOW=$INSTR/llvm-22
DETAILS=(--all-functions --counts --ic-targets --memop-sizes --show-vtables)
SUMMARIES=(--detailed-summary --binary-ids --profile-version --temporal-profile-traces)
RANKINGS=(--topn=5 --hot-func-list)
EVERYTHING=("${DETAILS[@]}" "${SUMMARIES[@]}" "${RANKINGS[@]}")

# agrees ARGUMENT...: both succeed, and print the same.
agrees() {
	{
		llvm 22 llvm-profdata show "$@" >expected && prof-data show "$@" >actual &&
			diff -u expected actual >&2
	} || fail "show $*"
}

# reports_like RELEASE FILE: the details are those that this release gives of the file.
reports_like() {
	local details='1,/^Instrumentation level/p'
	same "$(prof-data show --all-functions --counts --ic-targets --memop-sizes "$2" | sed -n "$details" | sed '$d')" \
		"$(llvm "$1" llvm-profdata show --all-functions --counts --ic-targets --memop-sizes "$2" | sed -n "$details" | sed '$d')"
}

# LLVM prints the address of a histogram in its own memory.
without_pointers() { sed 's/^\( *AccessHistogram:\) .*/\1 0/' "$@"; }

# Ties, marks of heat, sums that wrap, context-sensitive hashes, old names and values in no order.
awkward_text() {
	local i
	put :csir :entry_first :temporal_prof_traces 1 9 3 a.c:f2,nobody,a.c:f1
	for ((i = 0; i < 40; i++)); do
		put "a.c:f$i" $((i % 5 ? 1 : 1 << 60)) 2 $((i % 3 * 2000)) $((i % 4))
	done
	put hot 1 2 "$MAX" "$MAX" warm 1 1 18446744073709551614 huge 1 3 7 "$MAX" "$MAX"
	put values 1 1 9 2 1 2 2 8:0 1:0 0 0 1 4 a.c:f1:1 '** External Symbol **:2' \
		absent:9223372036854775813 '** External Symbol **:7'
}

@test "show: every detail of raw, indexed and text files" {
	need_llvm 22
	for file in "$NOW"/{ir,fe,vtable,temporal}.prof{raw,data,text} "$NOW"/{vtable-names,cxx-sparse}.profdata \
		"$NOW"/{block-cov,entry-first,corr-debug}.profraw "$INSTR"/llvm-20/loop-entries.proftext \
		"$INSTR"/llvm-17/{ir.profdata,ir.proftext,temporal.profdata} \
		"$INSTR"/made/{indexed1.profdata,be-raw10-temporal.profraw} "$TROUBLE"/wild-counter.profraw; do
		untraced agrees "${EVERYTHING[@]}" "$file"
	done
}

@test "show: --text, with bitmaps and values" {
	need_llvm 22
	for file in "$NOW"/{mcdc,vtable}.prof{raw,data,text} "$INSTR"/llvm-16/ir.profdata; do
		untraced agrees --text --all-functions "$file"
	done
	{ put :ir f 1 1 1 1 1 1 300 && seq -f %g:1 300; } >long
	agrees --text --function=f long
}

@test "show: options in combination, on awkward content" {
	need_llvm 22
	untraced awkward_text >awkward
	while read -r -a options; do
		untraced agrees "${options[@]}" awkward
	done <<-END
		${EVERYTHING[*]}
		${EVERYTHING[*]} --showcs
		${EVERYTHING[*]} --covered
		${EVERYTHING[*]} --value-cutoff=2000
		${EVERYTHING[*]} --value-cutoff=2001 --list-below-cutoff
		${EVERYTHING[*]} --text
		--text --function=f1 --value-cutoff=4 --list-below-cutoff
		--text --function=f1 --covered
		--function=absent --ic-targets
		--function= -topn 100
		--detailed-summary --detailed-summary-cutoffs=2000000,5 --detailed-summary-cutoffs=0x10,123457
		--hot-func-list --detailed-summary-cutoffs=999000,10
		--sample --instr --json=false
	END
	put :ir >bare
	agrees "${EVERYTHING[@]}" bare
}

@test "show: a raw file of several modules, with the names that LLVM has freed by then" {
	need_llvm 22
	agrees "${DETAILS[@]}" "${SUMMARIES[@]}" "$NOW/shlib.profraw"
	ok prof-data show --topn=1 "$NOW/shlib.profraw"
	same "${lines[-1]}" "  step, max count = 36"
}

@test "show: an older raw version gets the details that its own release gives" {
	need_llvm 16
	reports_like 16 "$INSTR/llvm-16/ir.profraw"
	reports_like 16 "$INSTR/llvm-16/fe.profraw"
}

@test "show: lines are shown as the file that prof-encode makes of them" {
	need_llvm 22
	prof-decode "$NOW/temporal.profraw" | shuffle 1 >lines
	prof-encode -o encoded lines
	prof-data show "${EVERYTHING[@]}" -o actual - <lines
	llvm 22 llvm-profdata show "${EVERYTHING[@]}" encoded | diff -u - actual
	prof-decode "$BASIC.v4.profdata" >lines
	prof-encode -o encoded lines
	llvm 22 llvm-profdata show --memory encoded | diff -u - <(prof-data show --memory lines)
}

@test "show --memory: indexed files, as LLVM listed them" {
	for listing in "$HEAP"/llvm-22/*.v?.yaml; do
		prof-data show --memory "${listing%yaml}profdata" | diff -u "$listing" -
	done
}

@test "show --memory: the order of data accesses, and contexts that differ only in inlining" {
	need_llvm 22
	cat >heap.yaml <<-END
		---
		HeapProfileRecords:
		  - GUID: main
		    AllocSites:
		      - Callstack: [ { Function: main, LineOffset: 1, Column: 2, IsInlineFrame: false } ]
		        MemInfoBlock: { AllocCount: 1, TotalSize: 5 }
		      - Callstack: [ { Function: main, LineOffset: 1, Column: 2, IsInlineFrame: true } ]
		        MemInfoBlock: { AllocCount: 1, TotalSize: 50 }
		DataAccessProfiles:
		  SampledRecords:
		    - { Symbol: z, AccessCount: 3 }
		    - { Hash: 7, AccessCount: 3 }
		    - { Symbol: a, AccessCount: 3 }
		    - { Symbol: big, AccessCount: 30 }
		  KnownColdSymbols: [ q, b ]
		  KnownColdStrHashes: [ 9, 1 ]
		...
	END
	for version in 3 4; do
		llvm 22 llvm-profdata merge --memprof-version=$version -o indexed heap.yaml
		agrees --memory --show-format=yaml indexed
	done
	poke indexed $(($(section_of indexed) + 44)) '\x07'
	agrees --memory indexed
	grep -q 'Total contexts: 7' actual
}

@test "show --memory: raw files, as LLVM listed them" {
	need_symbolizer
	for case in "$HEAP"/llvm-22/{deep-pie,hist,odd}; do
		prof-data show --memory --profiled-binary "$case.exe" "$case.memprofraw" |
			diff -u <(without_pointers "$case.yaml") -
	done
	agrees --memory --profiled-binary "$HEAP"/llvm-18/twice.{exe,memprofraw}
}

@test "show --memory: versions that LLVM 22 cannot read" {
	need_symbolizer
	for version in 0 1; do
		prof-data show --memory "$HEAP/llvm-19/basic.v$version.profdata" | grep -e '^#' -e GUID -e Function |
			diff -u <(llvm 22 llvm-profdata show --memory "$HEAP/llvm-19/basic.v2.profdata" |
				grep -e '^#' -e GUID -e Function) -
	done
	facts=(-e Function: -e LineOffset -e Column -e TotalSize -e Start:)
	prof-data show --memory --profiled-binary "$HEAP"/llvm-16/basic.{exe,memprofraw} | grep "${facts[@]}" | sort |
		diff -u <(grep "${facts[@]}" "$HEAP/llvm-16/basic.yaml" | sort) -
}

@test "show: options reach the listing of samples" {
	need_llvm 22
	put main:100:1 ' 1: 100' other:50:1 ' 1: 50' >samples
	agrees --sample --function=other --detailed-summary --hot-func-list --topn=1 samples
	agrees --sample --json samples
}

@test "show: what it cannot do is refused, with nothing printed" {
	cp "$NOW/fe.profdata" fe
	cp "$BASIC.memprofraw" heap
	cp "$RUN" raw
	put main:1:1 ' 1: 1' >samples
	: >empty
	while IFS='|' read -r arguments message; do
		# shellcheck disable=SC2086 # words
		refuses "$message" prof-data show $arguments
		same "$output" ""
	done <<-END
		--counts|show: expected a file, or --debug-info
		empty|empty: empty
		--text $TROUBLE/cut-in-values.profraw|*cut-in-values.profraw: *
		fe -o fe|fe: the report would replace the profile
		--json fe|JSON is only for sample profiles
		--sample --show-format=yaml samples|YAML is only for --memory and --debug-info
		--topn=4294967296 fe|--topn: expected a number below 2^32
		--detailed-summary-cutoffs=5, fe|--detailed-summary-cutoffs: expected whole numbers*
		--hot-func-list --detailed-summary-cutoffs=5 fe|--hot-func-list needs a cutoff of 990000 or more
		samples|samples: a sample profile, which is shown with --sample
		heap|heap: a heap profile, which is shown with --memory
		--memory raw|raw: a counter profile, which is shown with --instr
		--memory fe|fe: there is no heap profile in it
		--memory heap|heap: *--profiled-binary
	END
	cmp fe "$NOW/fe.profdata"
}

@test "show: takes every option that LLVM lists" {
	need_llvm 22
	ok prof-data show --help
	listed=$(llvm 22 llvm-profdata show --help | sed -n '/^Generic/,$!s/^ *\(--[a-z-]*\).*/\1/p')
	[[ $listed == *--all-functions* ]]
	for option in $listed; do
		[[ $output == *"$option"[=$'\n']* ]] || fail "no $option"
	done
}

# The raw file of each case, and the sums of a new and an old release.
sweep_counters() {
	local file options
	for file in "$PROF_CORPUS"/instr/llvm-22/*.profraw "$PROF_CORPUS"/instr/llvm-{13,22}/*-sum.prof{data,text}; do
		case $file in
		*-b.profraw | */continuous-values.*) continue ;;
		*/shlib.profraw) options=("${DETAILS[@]}" "${SUMMARIES[@]}") ;;
		*/cs*) options=("${EVERYTHING[@]}" --showcs) ;;
		*) options=("${EVERYTHING[@]}") ;;
		esac
		agrees "${options[@]}" "$file" || return
	done
}

# bats test_tags=corpus
@test "show: the corpus" {
	need_corpus
	need_llvm 22
	untraced sweep_counters
	for listing in "$PROF_CORPUS"/memprof/llvm-22/{wide,deep-full,twice}.v?.yaml; do
		prof-data show --memory "${listing%yaml}profdata" | diff -u "$listing" -
	done
}
