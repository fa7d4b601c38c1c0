#!/usr/bin/env bats
# Every stored heap profile against LLVM's listings: those in data/memprof, and a larger
# corpus of the same layout if PROF_CORPUS names one. Each sweep takes a directory, and
# compares the facts of all its files at once, each under a tag such as 22-basic.v3.

load ../helpers
load ../heap

# tag_of FILE: leave its tag in $tag.
tag_of() {
	tag=${1##*/llvm-}
	tag=${tag%.*}
	tag=${tag/\//-}
}

# tagged TAG FILE: add the file to $inputs, after one that holds its tag as a line.
tagged() {
	put "$1 vtname" >"$1.tag"
	inputs+=("$1.tag" "$2")
}

# stored_facts DIRECTORY: what LLVM listed for each indexed file. Releases before 20 list
# only the raw files, of which versions 2 and 3 keep four fields unless told otherwise.
stored_facts() {
	local file tag name part inputs=() whole=() partial=()
	for file in "$1"/llvm-*/*.profdata; do
		tag_of "$file"
		inputs=()
		name=${tag#*-} name=${name%.*}
		if [ -e "${file%.*}.yaml" ]; then
			tagged "$tag" "${file%.*}.yaml"
			whole+=("${inputs[@]}")
			continue
		fi
		case $name in
		two-runs) name='basic basic-short' ;;
		combined) name=basic ;;
		esac
		for part in ${name%-full}; do
			tagged "$tag" "${file%/*}/$part.yaml"
		done
		case $tag in
		*.v[01] | *-full.*) whole+=("${inputs[@]}") ;;
		*) partial+=("${inputs[@]}") ;;
		esac
	done
	{
		memory_facts "${whole[@]}"
		memory_facts "${partial[@]}" | four_fields
	} | no_histograms
}

# split_lines DIRECTORY: decode each indexed file into TAG.lines, and all of them into "lines".
split_lines() {
	local file tag inputs=()
	for file in "$1"/llvm-*/*.profdata; do
		tag_of "$file"
		tagged "$tag" "$file"
	done
	prof-decode --strict "${inputs[@]}" >lines
	awk '$2 == "vtname" { close(file); file = $1 ".lines"; next } { print >file }' lines
}

decodes() {
	stored_facts "$1" >want
	split_lines "$1"
	heap_facts <lines >got
	agree want got
	# These files are filed LLVM's way, so that contexts explain all but the call sites of extras.
	same "$(grep -l -E $'\tcallsite\t|,only' ./*.lines)" "$(ls ./*-extras.v4.lines)"
}

# LLVM keeps a call site that repeats, so its files can be larger than ours.
keeps_shape() {
	local file tag ours theirs
	split_lines "$1"
	for file in "$1"/llvm-*/*.profdata; do
		tag_of "$file"
		prof-encode --strict -o "$tag.out" "$tag.lines"
	done
	for file in "$1"/llvm-*/{basic,deep*,wide}.v?.profdata; do
		[ -e "$file" ] || continue
		tag_of "$file"
		# The magic number, the version and the flags.
		cmp -n 16 "$file" "$tag.out"
		ours=$(wc -c <"$tag.out") theirs=$(wc -c <"$file")
		[[ $tag == *.v[012] ]] || ((ours * 100 <= theirs * 101)) || fail "$tag: $ours bytes, LLVM has $theirs"
	done
	local inputs=()
	for file in "$1"/llvm-*/*.profdata; do
		tag_of "$file"
		tagged "$tag" "$tag.out"
	done
	prof-decode "${inputs[@]}" | sort | diff <(sort lines) -
}

# in_parallel FUNCTION ARGUMENT...: call it with each argument, all at once.
in_parallel() {
	local argument job jobs=() failed=0
	for argument in "${@:2}"; do
		"$1" "$argument" &
		jobs+=($!)
	done
	for job in "${jobs[@]}"; do
		wait "$job" || failed=1
	done
	return "$failed"
}

# facts_of FILE: the stored facts of the tags that it has lines for.
facts_of() { awk 'NR == FNR { if ($2 == "vtname") chosen[$1]; next } $1 in chosen' "$1" ../stored; }

# converts_to VERSION: the files named in "tags" keep their facts, for us and, from version 2, for LLVM.
converts_to() {
	local tag is_new inputs=()
	mkdir "$1"
	cd "$1" || return
	while read -r tag is_new; do
		[[ $tag != *extras* || $1 == 4 ]] || continue
		prof-encode --memprof-version "$1" -o "$tag" "../$tag.lines" 2>messages || fail "$(cat messages)"
		tagged "$tag" "$tag"
		(($1 >= 2 && is_new)) || continue
		put "$tag vtname"
		llvm 22 llvm-profdata show --memory "$tag"
	done <../tags >listings
	cat ./*.tag >converted
	# Version 0 is written for release 16, which has no fields for histograms.
	facts_of converted | awk -v version="$1" 'version == 0 { sub(/ AccessHistogramSize=.*/, "") } 1' | sort >want

	prof-decode "${inputs[@]}" | heap_facts | fields_as_in want >got
	agree want got
	(($1 >= 2)) || return 0
	facts_of listings >want
	memory_facts listings | fields_as_in want >got
	agree want got
}

# Files with the same facts are converted once. LLVM, slow to start, sees one of those that differ only in field values.
converts() {
	stored_facts "$1" >stored
	split_lines "$1"
	awk '{ tag = $1; $1 = ""; facts[tag] = facts[tag] $0; gsub(/=[0-9]+/, ""); shape[tag] = shape[tag] $0 }
	END { for (tag in facts) if (!seen[facts[tag]]++) print tag, !met[shape[tag]]++ }' stored >tags
	in_parallel converts_to 0 1 2 3 4
}

reads_listings() {
	local file tag inputs=()
	for file in "$1"/llvm-*/*.v?.yaml; do
		tag_of "$file"
		tagged "$tag" "$file"
	done
	memory_facts "${inputs[@]}" >want
	prof-decode --strict "${inputs[@]}" | heap_facts >got
	agree want got
}

# symbolize_release DIRECTORY: leave TAG.listing and TAG.lines for each raw file that LLVM has an answer for.
symbolize_release() {
	local file tag program
	for file in "$1"/*.memprofraw; do
		[ -e "$file" ] || continue
		tag_of "$file"
		program=${file%.*} program=${program%-short}.exe
		prof-decode -b "$program" "$file" >"$tag.decoded"
		[ -s "$tag.decoded" ]
		# Releases 17 and 18 write the same raw version, but cut name suffixes differently.
		[[ $tag == 23-* || -e ${file%.*}.yaml && $tag != 17-odd ]] || continue
		put "$tag vtname" | tee "$tag.listing" | cat - "$tag.decoded" >"$tag.lines"
		case $tag in
		23-*) llvm 22 llvm-profdata show --memory "$file" --profiled-binary "$program" ;;
		*) cat "${file%.*}.yaml" ;;
		esac >>"$tag.listing"
	done
}

symbolizes() {
	in_parallel symbolize_release "$1"/llvm-*
	cat ./*.listing >listings
	cat ./*.lines >lines
	# Release 15 takes the smaller of two maximums when it folds dumps.
	memory_facts listings | sed -E '/^15-twice /s/ Max(Size|AccessCount)=[0-9]+//g' | sort >want
	heap_facts <lines | sed -E '/^15-twice /s/ Max(Size|AccessCount)=[0-9]+//g' | sort >got
	agree want got
}

@test "heap data: indexed files decode to what LLVM listed" {
	untraced decodes "$HEAP"
}

@test "heap data: through lines a file keeps its version and content, and is no larger than LLVM's" {
	untraced keeps_shape "$HEAP"
}

@test "heap data: every file survives every version that can hold it" {
	need_llvm 22
	untraced converts "$HEAP"
}

@test "heap data: LLVM's YAML is read" {
	untraced reads_listings "$HEAP"
}

@test "heap data: raw files give LLVM's records" {
	need_symbolizer
	untraced symbolizes "$HEAP"
}

# bats test_tags=corpus
@test "heap corpus: indexed files decode to what LLVM listed" {
	need_corpus
	untraced decodes "$PROF_CORPUS/memprof"
}

# bats test_tags=corpus
@test "heap corpus: through lines a file keeps its version and content, and is no larger than LLVM's" {
	need_corpus
	untraced keeps_shape "$PROF_CORPUS/memprof"
}

# bats test_tags=corpus
@test "heap corpus: every file survives every version that can hold it" {
	need_corpus
	need_llvm 22
	untraced converts "$PROF_CORPUS/memprof"
}

# bats test_tags=corpus
@test "heap corpus: LLVM's YAML is read" {
	need_corpus
	untraced reads_listings "$PROF_CORPUS/memprof"
}

# bats test_tags=corpus
@test "heap corpus: raw files give LLVM's records" {
	need_corpus
	need_symbolizer
	untraced symbolizes "$PROF_CORPUS/memprof"
}
