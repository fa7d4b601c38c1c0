#!/usr/bin/env bats
# Every stored sample profile against LLVM's listings: those in data/sample, and a larger
# corpus of the same layout if PROF_CORPUS names one.

load ../helpers
load ../sample

# each DIRECTORY FUNCTION: call it for each distinct file, with $file, $tag and $text, its listing.
each() {
	local file tag text name
	cksum "$1"/llvm-*/*.prof | awk '!seen[$1, $2]++ { sub(/^[0-9]+ [0-9]+ /, ""); print }' >files
	while read -r file <&4; do
		name=${file##*/} tag=${file##*/llvm-}
		tag=${tag/\//-} text=${file%/*}/${name%%.*}.proftext
		"$2"
	done 4<files
}

decode_one() {
	prof-decode --strict "$file" >"$tag.lines"
	wanted+=("tag=$tag" "$text")
	found+=("tag=$tag" "$tag.lines")
	case $tag in
	*symlist*) awk '$2 == "symbol" { print $1 }' "$tag.lines" | sort | cmp - "$SAMPLE/src/calc.syms" ;;
	esac
	# A symbol list gives names to hashes, which LLVM prints as they are.
	case $tag in
	*md5*symlist*) sed -E "$unname" "$tag.lines" >hashed && mv hashed "$tag.lines" ;;
	esac
}

decodes() {
	local name unname wanted=() found=()
	while read -r name; do
		unname+="s/(^|[[:blank:],])$name([[:blank:]:]|\$)/\\1$(md5 "$name")\\2/g;"
	done <"$SAMPLE/src/calc.syms"
	each "$1" decode_one
	listing_facts "${wanted[@]}" >want
	sample_facts "${found[@]}" >got
	agree want got
}

reads_text() {
	local text tag wanted=() found=()
	for text in "$1"/llvm-*/*.proftext; do
		tag=${text##*/llvm-} tag=${tag/\//-}
		prof-decode --strict "$text" >"$tag.lines"
		wanted+=("tag=$tag" "$text")
		found+=("tag=$tag" "$tag.lines")
	done
	listing_facts "${wanted[@]}" >want
	sample_facts "${found[@]}" >got
	agree want got
}

shuffle_one() {
	prof-decode "$file" | tee lines | shuffle 7 | prof-encode --strict -o "$tag"
	prof-encode --strict "$file" | cmp - "$tag"
	# Raw and compact files become extensible ones, and keep their lines all the same.
	prof-decode --strict "$tag" | cmp - lines
	# Only releases 12 and 13 read their own contexts.
	case $tag in
	1[23]-cs*) prof-encode --strict --llvm 22 -o "$tag" "$tag" ;;
	esac
	listing 22 "$tag" >"$tag.text"
	wanted+=("tag=$tag" "$text")
	found+=("tag=$tag" "$tag.text")
	case $tag in
	*symlist*) symbols_in "$tag" | cmp - "$SAMPLE/src/calc.syms" ;;
	esac
}

survives() {
	local wanted=() found=()
	each "$1" shuffle_one
	listing_facts "${wanted[@]}" >want
	listing_facts "${found[@]}" >got
	agree want got
}

# LLVM orders metadata by a hash table, hashes by names that the file has lost, and targets at random in release 9.
restore_one() {
	local options=()
	case $tag in
	*zlib* | *md5* | *-cs* | *probe* | *preinlined* | 9-*) return ;;
	# A raw file does not tell its release, on which the order of equal totals depends.
	*.binary.*) options=(--format binary --llvm "${tag%%-*}") ;;
	esac
	prof-decode "$file" | shuffle 3 | prof-encode --strict "${options[@]}" | cmp - "$file"
}

compress_one() {
	local ours theirs
	[[ $tag == *zlib* ]] || return 0
	ours=$(prof-encode --compress "$file" | wc -c) theirs=$(wc -c <"$file")
	((ours * 100 <= theirs * 115)) || fail "$tag: $ours bytes, LLVM has $theirs"
}

@test "sample data: binary files decode to what LLVM listed" {
	untraced decodes "$SAMPLE"
}

@test "sample data: LLVM's text is read, with hashes for names too" {
	untraced reads_text "$SAMPLE"
}

@test "sample data: every file survives shuffled lines" {
	need_llvm 22
	untraced survives "$SAMPLE"
}

@test "sample data: plain files come back byte for byte" {
	untraced each "$SAMPLE" restore_one
}

@test "sample data: the text is LLVM's, byte for byte" {
	local name
	for name in calc odd cs csprobe probe preinlined; do
		prof-encode --strict --format sampletext "$S22/$name.extbinary.prof" | cmp - "$S22/$name.proftext"
	done
}

@test "sample data: GCC's format gives what LLVM listed" {
	listing_facts "$S22/calc-gcov.proftext" >want
	prof-decode --strict "$SAMPLE/src/calc.gcov" | sample_facts - >got
	agree want got
}

# bats test_tags=corpus
@test "sample corpus: binary files decode to what LLVM listed" {
	need_corpus
	untraced decodes "$PROF_CORPUS/sample"
}

# bats test_tags=corpus
@test "sample corpus: LLVM's text is read" {
	need_corpus
	untraced reads_text "$PROF_CORPUS/sample"
}

# bats test_tags=corpus
@test "sample corpus: every file survives shuffled lines" {
	need_corpus
	need_llvm 22
	untraced survives "$PROF_CORPUS/sample"
}

# bats test_tags=corpus
@test "sample corpus: plain files come back byte for byte" {
	need_corpus
	untraced each "$PROF_CORPUS/sample" restore_one
}

# bats test_tags=corpus
@test "sample corpus: compressed files are within 15% of LLVM's" {
	need_corpus
	untraced each "$PROF_CORPUS/sample" compress_one
}

# bats test_tags=corpus
@test "sample corpus: production profiles come back byte for byte from shuffled lines" {
	need_corpus
	local file
	for file in "$PROF_CORPUS"/public/*.afdo; do
		prof-decode --strict "$file" | shuffle 11 | prof-encode --strict | cmp - "$file"
	done
}

# bats test_tags=corpus
@test "sample corpus: public profiles give what LLVM reads, and LLVM reads ours" {
	need_corpus
	need_llvm 22
	local file
	for file in "$PROF_CORPUS"/public/{*.afdo,*.gcov,unknown.section.*}; do
		listing 22 "$file" >text
		listing_facts text >want
		prof-decode "$file" | tee lines | sample_facts - >got
		agree want got
		prof-decode --strict text | sample_facts - >got
		agree want got
		shuffle 5 <lines | prof-encode --strict --compress -o out
		listing 22 out | cmp - text
	done
}

# bats test_tags=corpus
@test "sample corpus: a production profile compresses to within 15% of LLVM's size" {
	need_corpus
	need_llvm 22
	local file
	for file in "$PROF_CORPUS"/public/*.afdo; do
		profdata 22 --extbinary --compress-all-sections -o theirs "$file"
		prof-encode --compress -o ours "$file"
		(($(wc -c <ours) * 100 <= $(wc -c <theirs) * 115)) || fail "$(wc -c ours theirs)"
		prof-encode theirs | cmp - "$file"
	done
}

# bats test_tags=corpus
@test "sample corpus: a production profile flattens as in LLVM" {
	need_corpus
	need_llvm 22
	listing 22 --convert-sample-profile-layout=flat "$PROF_CORPUS/public/libbinder.afdo" | listing_facts - >want
	prof-reshape --flatten "$PROF_CORPUS/public/libbinder.afdo" | sample_facts - >got
	agree want got
}
