#!/usr/bin/env bats
# Every stored profile against LLVM's stored answers: those in data/instr, and a larger
# corpus of the same layout if PROF_CORPUS names one.

load ../helpers

# is_stored CASE: data/instr has the same files, and its own tests.
is_stored() {
	local suffix twin=$INSTR/${1#"${1%/*/*}"/}
	[[ $twin != "$1" && -e $twin.proftext ]] || return
	for suffix in .prof{raw,data,text}; do
		[ ! -e "$1$suffix" ] || cmp -s {"$1","$twin"}"$suffix" || return
	done
}

# sweep CHECK DIRECTORY: call CHECK with each case, the path of a .proftext less its suffix.
# It finds that file in $text, and the release that wrote it in $release.
sweep() {
	local text case release cases=0 failed=0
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
		is_stored "$case" || "$1" "$case" || fail "$1 failed on $case" || failed=$((failed + 1))
		cases=$((cases + 1))
	done
	[ "$cases" -ge 50 ] && [ "$failed" -eq 0 ]
}

# expect: leave the facts of the case in $want.
expect() { want=$(OLD_NAMES=1 text_facts "$text") && [ -n "$want" ]; }

# Two values at a site have equal counts, and LLVM takes their order from its input.
has_ties() { awk '$2 ~ /^(icall|memop|vtable)$/ && seen[$1, $2, $3, $4, $5]++ { found = 1 } END { exit !found }' <<<"$want"; }

# A name has several hashes, whose order can depend on the input too.
has_twins() { awk '$2 == "func" && seen[$1]++ { found = 1 } END { exit !found }' <<<"$want"; }

# decode FILE: but LLVM cannot name the target of shlib's call from the library into the program.
decode() {
	case $1 in
	*/shlib.profraw) prof-decode "$1" | sed $'/^lib_apply\ticall/s/\tstep$/\t'"$UNKNOWN/" ;;
	*) prof-decode "$1" ;;
	esac
}

# decode_case CASE: add its facts to "wanted" and its lines to "found", each file's after a line "= FILE".
decode_case() {
	local file tag
	expect || return
	for file in "$1".prof{raw,data,text}; do
		[ -e "$file" ] || continue
		tag="= ${file#"${file%/*/*}"/}"
		put "$tag" "$want" >>wanted
		put "$tag" >>found
		decode "$file" >>found || return
	done
}

# with_tags FILE: each name starts with that of its file.
with_tags() { awk '$1 == "=" { tag = $2; next } { print tag ":" $0 }' "$1"; }

decodes() {
	sweep decode_case "$1"
	with_tags wanted | sort >want
	with_tags found | line_facts >got
	agree want got
}

writes_text() {
	prof-encode --llvm "$release" --format proftext -o out "$1.profdata" 2>messages || fail "$(cat messages)" || return
	cmp -s out "$text" && return
	expect && has_ties && same "$(OLD_NAMES=1 text_facts out)" "$want" && same "$(sort out)" "$(sort "$text")"
}

# reencode FILE OUTPUT: by way of shuffled lines. LLVM leaves vtable names out unless asked.
reencode() {
	decode "$1" | shuffle "$release" | grep -v $'\tvtname\t' |
		prof-encode --llvm "$release" -o "$2" 2>messages || fail "$(cat messages)"
}

# same_outline FILE FILE: in size, magic number, version word and summaries.
same_outline() {
	local header version start
	read -r -a header < <(od -An -tu1 -N 16 "$2")
	version=${header[8]}
	start=$((40 + 8 * ((version >= 8) + (version >= 9) + (version >= 10) + (version >= 12))))
	cmp -n 16 "$1" "$2" && cmp -i "$start" -n $((header[15] & 2 ? 2 * 448 : 448)) "$1" "$2" || return
	same "$(wc -c <"$1")" "$(wc -c <"$2")"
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
		*/rust/cov | */made/raw5-fe | */llvm-1[67]/shlib) expect && llvm_agrees from-raw ;;
		*) cmp out from-raw ;;
		esac || return
	fi

	cmp -s out "$answer" && return
	expect || return
	case $1 in
	*/made/indexed[1-4] | */vtable-names) ;;
	*)
		[ "$release" -lt 17 ] || has_ties || has_twins || cmp out "$answer" || return
		same_outline out "$answer" || return
		;;
	esac
	llvm_agrees out
}

@test "data: raw, indexed and text files decode to what LLVM read in them" {
	untraced decodes "$INSTR"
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
	untraced decodes "$PROF_CORPUS/instr"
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
