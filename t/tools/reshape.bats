#!/usr/bin/env bats
# prof-reshape

load ../helpers
load ../sample

FLAT=--convert-sample-profile-layout=flat
NEST=--convert-sample-profile-layout=nest
TRIM=--sample-trim-cold-context
MERGE=--sample-merge-cold-context

# like_llvm FILE OUR-OPTIONS LLVM-OPTION...: attributes apart, which LLVM takes from the node it meets first.
like_llvm() {
	local options
	read -r -a options <<<"$2"
	listing 22 "${@:3}" "$1" | listing_facts - | awk '$3 == "sample" { $5 = "" } 1' | sort >want
	prof-reshape --strict "${options[@]}" "$1" | tee lines | sample_facts - | awk '$3 == "sample" { $5 = "" } 1' | sort >got
	agree want got || fail "in: prof-reshape $2 $1"
	prof-encode --strict -o out lines
}

# One context holds all but a millionth of the counts, so those with a total below 100 are cold.
cold_contexts() {
	cat >in <<-'END'
		[main]:100000000:1
		 1: 99999000
		 2: 100 a:60 b:40
		[main:2 @ a]:900:60
		 1: 900
		[main:2 @ a:1 @ f]:70:2
		 1: 7
		[main:2 @ b:1 @ f]:60:3
		 1: 6
		[main:3 @ b:1 @ f]:50:4
		 1: 5
		[main:2 @ a:2 @ g]:9:1
		 1: 9
		[main:4 @ a]:8:1
		 2: 8
		[main:5 @ main]:3:1
		 1: 3
	END
}

@test "reshape: --flatten makes an inlined copy a call" {
	put 'f sample . afdo 100 7' 'f line . 1 30' 'f sample .:2,g afdo 70 0' 'f line .:2,g 1 20' 'f line .:2,g 2 50' \
		'g sample . afdo 5 5' 'g line . 1 5' 'h symbol' >in
	ok prof-reshape --flatten in
	prints_set 'f sample . afdo 50 30' 'f line . 1 30' 'f line . 2 20' 'f call . 2 20 g' \
		'g sample . afdo 75 25' 'g line . 1 25' 'g line . 2 50' 'h symbol - - -'
}

@test "reshape: --flatten counts a copy with attr=4 twice, as LLVM does, and says so" {
	put f:9:1 ' 1: 4' ' 2: g:5' '  1: 5' '  !Attributes: 4' g:5:1 ' 1: 5' >in
	notes 'counts 1 inlined copy twice' prof-reshape --flatten in
	includes 'g line . 1 10'
}

@test "reshape: --cold-depth without --merge-cold draws a note" {
	notes 'no effect without --merge-cold' prof-reshape --flatten --cold-depth 2 "$CALC"
}

@test "reshape: --flatten adds up the contexts of a function" {
	put 'g sample f:1,. afdo,cs 10 1' 'g line f:1,. 1 10' 'g sample f:2,. afdo,cs 20 2' 'g line f:2,. 1 20' >in
	ok prof-reshape --flatten in
	prints 'g sample . afdo 30 3' 'g line . 1 30'
}

@test "reshape: --nest makes a context an inlined copy" {
	put 'f sample . afdo,cs 50 1' 'f line . 1 40' 'f line . 2 10' 'f call . 2 10 g' \
		'g sample f:2,. afdo,cs 70 10' 'g line f:2,. 1 70' 'h sample x:1,. afdo,cs 5 2' 'h line x:1,. 1 5' >in
	ok prof-reshape --nest in
	prints_set 'f sample . afdo 110 1' 'f line . 1 40' 'f sample .:2,g afdo 70 0' 'f line .:2,g 1 70' \
		'h sample . afdo 5 2' 'h line . 1 5'
}

@test "reshape: --flatten gives LLVM's result" {
	need_llvm 22
	local file
	for file in "$S22"/{calc,cs,csprobe,fs,preinlined,probe}.extbinary.prof "$S22"/{calc,cs}-md5.md5.prof; do
		like_llvm "$file" --flatten "$FLAT"
	done
}

@test "reshape: --nest gives LLVM's result" {
	need_llvm 22
	local file
	cold_contexts
	for file in "$S22"/{cs,csprobe}.extbinary.prof "$S22/cs-md5.md5.prof" in; do
		like_llvm "$file" --nest "$NEST"
	done
}

@test "reshape: cold contexts are trimmed and merged as by LLVM" {
	need_llvm 22
	local file
	cold_contexts
	for file in in "$S22"/{cs,csprobe}.extbinary.prof; do
		like_llvm "$file" --trim-cold "$TRIM"
		like_llvm "$file" --merge-cold "$MERGE"
		like_llvm "$file" '--merge-cold --trim-cold' "$MERGE" "$TRIM"
		like_llvm "$file" '--merge-cold --cold-depth 2' "$MERGE" --sample-frame-depth-for-cold-context=2
	done
}

@test "reshape: cold contexts go first, then the layout" {
	need_llvm 22
	cold_contexts
	like_llvm in '--flatten --trim-cold' "$FLAT" "$TRIM"
	like_llvm in '--nest --merge-cold --trim-cold' "$NEST" "$MERGE" "$TRIM"
}

@test "reshape: --trim-cold drops cold functions from a profile without contexts" {
	put 'f sample . afdo 9000000 1' 'f line . 1 9000000' 'g sample . afdo 2 1' 'g line . 1 2' >in
	ok prof-reshape --trim-cold in
	prints 'f sample . afdo 9000000 1' 'f line . 1 9000000'
}

@test "reshape: attributes of nodes that come together are ORed" {
	put 'f sample . afdo,preinlined 9 0' 'f sample .:1,g afdo,preinlined,attr=1 4 0' 'f sample .:2,g afdo,preinlined,attr=2 5 0' >in
	ok prof-reshape --flatten in
	same "$(awk '$1 == "g" && $2 == "sample" { sub(/.*,/, "", $4); print $4, $5 }' <<<"$output")" 'attr=3 9'
}

@test "reshape: inputs are merged first, in any order" {
	local option
	prof-decode "$S22/cs.extbinary.prof" | shuffle 4 >shuffled
	for option in --flatten --nest --merge-cold --trim-cold; do
		prof-reshape "$option" -o want -w "2,$S22/cs.extbinary.prof"
		prof-reshape "$option" "$S22/cs.proftext" - <shuffled >got
		agree want got
	done
}

@test "reshape: flags, symbols and other kinds of line pass through" {
	put 'f func 0x1 ir 3' >counters
	ok prof-reshape --flatten "$VENDOR" counters
	includes 'never_ran symbol - - -' "f func $H1 ir 3" 'hot sample . afdo,partial 9000 9000'
}

@test "reshape: --nest and --merge-cold need contexts" {
	refuses '*context*' prof-reshape --nest -o out "$CALC"
	refuses '*context*' prof-reshape --merge-cold -o out "$CALC"
	[ ! -e out ]
}

@test "reshape: a failure travels down the pipe" {
	exits 1 prof-reshape --flatten absent
	[[ $output == $'-\terror\t'* ]]
	put "$output" >failed
	refuses '*an earlier tool failed*' prof-reshape --flatten failed
}

@test "reshape: usage" {
	ok prof-reshape --help
	[[ $output == *--flatten*--cold-depth* ]]
	ok prof-reshape --version
	exits 2 prof-reshape "$CALC"
	exits 2 prof-reshape --flatten --nest "$CALC"
	exits 2 prof-reshape --merge-cold --cold-depth many "$CALC"
	exits 2 prof-reshape --merge-cold --cold-depth 0 "$CALC"
}
