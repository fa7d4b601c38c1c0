#!/usr/bin/env bats
# Source coverage against llvm-cov 22's stored answers: those in data/coverage, and a larger
# corpus of the same layout if PROF_CORPUS names one.

load ../helpers

# agrees CASE FORMAT ANSWER OPTION...
agrees() {
	local options=(-b "$1/program")
	[ ! -e "$1/library" ] || options+=(-b "$1/library")
	[[ $1 == */stale-* ]] || options+=(--strict)
	prof-cover "${options[@]}" --format "$2" "${@:4}" "$1/run.profraw" >got 2>said || fail "$1: $(<said)" || return
	cmp got "$3" || fail "$1: the $2 differs"
}

# sweep DIRECTORY FEWEST_CASES
sweep() {
	local case format answer options cases=0 failed=0
	for case in "$1"/*-*; do
		[ -e "$case/expected.lcov" ] || continue
		for format in lcov report; do
			answer=$case/expected-22.$format options=()
			[ -e "$answer" ] || answer=$case/expected.$format
			case ${case##*/}.$format in
			nested-23.report)
				# llvm-cov 22 loses an inner decision, and so 2 of the 18 conditions.
				sed 's/16\( *0 *100\.00%\)$/18\1/' "$answer" >corrected
				answer=corrected options=(--mcdc)
				;;
			mcdc-*.report | nested-*.report) options=(--mcdc) ;;
			fat-*)
				agrees "$case" "$format" "$case/expected-x86_64.$format" --arch x86_64 || failed=1
				options=(--arch arm64)
				;;
			esac
			agrees "$case" "$format" "$answer" "${options[@]}" || failed=1
		done
		cases=$((cases + 1))
	done
	[ "$cases" -ge "$2" ] && [ "$failed" -eq 0 ]
}

@test "coverage: lcov and the report of stored programs are llvm-cov's" {
	untraced sweep "$DATA/coverage" 14
}

# bats test_tags=corpus
@test "coverage corpus: lcov and the report are llvm-cov's, for every release and kind of program" {
	need_corpus
	untraced sweep "$PROF_CORPUS/coverage" 60
}
