#!/usr/bin/env bats
# Every stored profile against LLVM's stored answers: those in data/instr, and a larger
# corpus of the same layout if PROF_CORPUS names one.

load ../helpers

# sweep CHECK DIRECTORY: call CHECK with each case, the path of a .proftext less its suffix.
# It finds the release that wrote the answers in $release and their facts in $want.
sweep() {
	local text case release want cases=0 failed=0
	for text in "$2"/*/*.proftext; do
		case=${text%.proftext}
		case ${case#"$2"/} in
		*/corr-*) continue ;;
		llvm-*) release=${case##*/llvm-} release=${release%/*} ;;
		made/raw5-*) release=12 ;;
		made/*raw8-*) release=17 ;;
		made/*raw11-*) release=23 ;;
		*) release=22 ;;
		esac
		want=$(OLD_NAMES=1 text_facts "$text")
		[ -n "$want" ] && "$1" "$case" || fail "$1 failed on $case" || failed=$((failed + 1))
		cases=$((cases + 1))
	done
	[ "$cases" -ge 50 ] && [ "$failed" -eq 0 ]
}

# Facts in which two values at a site have equal counts, whose order LLVM takes from its input.
has_ties() { awk '$2 ~ /^(icall|memop|vtable)$/ && seen[$1, $2, $3, $4, $5]++ { found = 1 } END { exit !found }' <<<"$want"; }

# Facts in which a name has several hashes, whose order can depend on the input too.
has_twins() { awk '$2 == "func" && seen[$1]++ { found = 1 } END { exit !found }' <<<"$want"; }

# decode FILE: but LLVM cannot name the target of shlib's call from the library into the program.
decode() {
	case $1 in
	*/shlib.profraw) prof-decode "$1" | sed $'/^lib_apply\ticall/s/\tstep$/\t'"$UNKNOWN/" ;;
	*) prof-decode "$1" ;;
	esac
}

decodes() {
	local file
	for file in "$1".prof{raw,data,text}; do
		[ ! -e "$file" ] || same "$(decode "$file" | line_facts)" "$want" || return
	done
}

writes_text() {
	prof-encode --llvm "$release" --format proftext -o out "$1.profdata" 2>messages || fail "$(cat messages)" || return
	cmp -s out "$1.proftext" && return
	has_ties && same "$(OLD_NAMES=1 text_facts out)" "$want" && same "$(sort out)" "$(sort "$1.proftext")"
}

# reencode FILE OUTPUT: by way of shuffled lines. LLVM leaves vtable names out unless asked.
reencode() {
	decode "$1" | shuffle "$release" | grep -v $'\tvtname\t' |
		prof-encode --llvm "$release" -o "$2" 2>messages || fail "$(cat messages)"
}

# summary_of FILE: the magic number, the version word and the summaries.
summary_of() {
	local version size=448 start
	version=$(version_of "$1")
	start=$((40 + 8 * ((version >= 8) + (version >= 9) + (version >= 10) + (version >= 12))))
	(($(le "$1" 15 1) & 2)) && size=$((2 * size))
	od -An -v -tx8 -N 16 "$1"
	od -An -v -tx8 -j "$start" -N "$size" "$1"
}

# llvm_agrees FILE: LLVM reads the expected facts in it. No llvm-profdata at hand reads version 14.
llvm_agrees() {
	local file=$1
	if [ "$release" -gt 22 ]; then
		prof-encode --llvm 22 -o lowered "$1" 2>messages || return
		file=lowered
	fi
	same "$(OLD_NAMES=1 llvm_facts 22 "$file")" "$want"
}

encodes() {
	local answer=$1.profdata
	reencode "$answer" out || return

	if [ -e "$1.profraw" ]; then
		reencode "$1.profraw" from-raw || return
		case $1 in
		# LLVM raises these to a version of another hash scheme, or keeps only one of their build ids.
		*/rust/cov | */made/raw5-fe | */llvm-1[67]/shlib) llvm_agrees from-raw ;;
		*) cmp out from-raw ;;
		esac || return
	fi

	cmp -s out "$answer" && return
	case $1 in
	*/made/indexed[1-4] | */vtable-names) ;;
	*)
		[ "$release" -lt 17 ] || has_ties || has_twins || cmp out "$answer" || return
		same "$(summary_of out && wc -c <out)" "$(summary_of "$answer" && wc -c <"$answer")" || return
		;;
	esac
	llvm_agrees out
}

@test "data: raw, indexed and text files decode to what LLVM read in them" {
	untraced sweep decodes "$INSTR"
}

@test "data: text output is LLVM's" {
	untraced sweep writes_text "$INSTR"
}

@test "data: decoded, shuffled and encoded, a profile reads the same in LLVM, and has its bytes from release 17" {
	need_llvm 22
	untraced sweep encodes "$INSTR"
}

# bats test_tags=corpus
@test "corpus: raw, indexed and text files decode to what LLVM read in them" {
	need_corpus
	untraced sweep decodes "$PROF_CORPUS/instr"
}

# bats test_tags=corpus
@test "corpus: text output is LLVM's" {
	need_corpus
	untraced sweep writes_text "$PROF_CORPUS/instr"
}

# bats test_tags=corpus
@test "corpus: decoded, shuffled and encoded, a profile reads the same in LLVM, and has its bytes from release 17" {
	need_corpus
	need_llvm 22
	untraced sweep encodes "$PROF_CORPUS/instr"
}

# bats test_tags=corpus
@test "corpus: other people's profiles read the same in LLVM after the trip" {
	need_corpus
	need_llvm 16
	local file
	for file in "$PROF_CORPUS"/public/{compat.profdata.v1,compat.profdata.v4,stable.profraw}; do
		llvm_facts 16 "$file" >want
		[ -s want ]
		prof-decode "$file" | shuffle 1 | prof-encode -o out
		llvm_facts 16 out | diff want -
	done
}
