#!/usr/bin/env bats
# LLVM's text format, both ways. corpus.bats goes through all the stored ones.

load ../helpers

@test "proftext: headers become traits, whatever their case" {
	local header want
	while read -r want header; do
		# shellcheck disable=SC2086 # one header to a word
		put $header f 1 1 5 >in
		ok prof-decode in
		prints "f func $H1 $want 5"
	done <<-END
		fe
		fe :fe
		ir :IR
		ir,cs :csir
		ir,entry :ir :entry_first
		ir :ir :not_entry_first
		ir,loop :ir :instrument_loop_entries
		ir,byte :ir :Single_Byte_Coverage
	END
}

@test "proftext: comments, empty lines and CRLF are passed over anywhere" {
	printf '%s\r\n' '# first' :ir '' f '# Func Hash:' 1 '' 2 5 '# between' 6 >in
	ok prof-decode in
	prints "f func $H1 ir 5 6"
}

@test "proftext: hashes and bitmap bytes may be decimal, hex or octal" {
	put f 0x10 1 1 \$3 0x10 16 020 g 020 1 2 >in
	ok prof-decode in
	prints 'f func 0x0000000000000010 fe 1' 'f bitmap 0x0000000000000010 0x101010 -' 'g func 0x0000000000000010 fe 2'
}

@test "proftext: a value is split at its last colon, and an empty site keeps its place" {
	put f 1 1 9 2 0 2 0 3 'a.c:g:5' '** External Symbol **:1' '** External Symbol **:3' 1 1 1 8:7 >in
	ok prof-decode in
	prints_set "f func $H1 fe,icall=2,memop=1 9" "f icall $H1 1 "{'5 a.c:g',"3 $UNKNOWN 1","1 $UNKNOWN 2"} "f memop $H1 0 7 8"
}

@test "proftext: names with spaces are not taken for lines" {
	put 'operator new(unsigned long, int)' 1 1 5 >in
	ok prof-decode in
	prints "operator%20new(unsigned%20long%2C%20int) func $H1 fe 5"
}

@test "proftext: old static names at IR level mark the profile as old" {
	put :ir a.c:f 1 1 5 >in
	ok prof-decode in
	prints "a.c;f func $H1 ir,v5 5"
	prof-encode --format proftext in | grep -x a.c:f
}

@test "proftext: pseudo counts are hot and warm" {
	put :ir f 1 2 "$MAX" 0 g 1 1 18446744073709551614 >in
	ok prof-decode in
	prints "f func $H1 ir,hot 0 0" "g func $H1 ir,warm 0"
	same "$(prof-encode --format proftext in | text_facts -)" "$(text_facts in)"
}

@test "proftext: traces and the size of their stream, both ways" {
	put :ir :temporal_prof_traces 2 5 1 f,g, 3 g f 1 1 1 g 1 1 1 >in
	ok prof-decode in
	prints_set '- trace - - 1 f g' '- trace - - 3 g' '- untraced - - 3' {f,g}" func $H1 ir,temporal 1"
	same "$(prof-encode --format proftext in | grep -v '^#' | sed -n 2,8p)" "$(put :temporal_prof_traces 2 5 1 f,g, 3 g,)"
}

@test "proftext: vtable names are written as --keep-vtable-symbols writes them" {
	prof-encode --format proftext "$INSTR/llvm-22/vtable.profraw" | diff "$INSTR/llvm-22/vtable-names.proftext" -
}

@test "proftext: --sparse applies to text" {
	ok prof-encode --sparse --format proftext < <(put 'f func 0x1 fe 0' 'g func 0xa fe 3')
	same "$output" "$(put g '# Func Hash:' 10 '# Num Counters:' 1 '# Counter Values:' 3)"
}

@test "proftext: names with a dollar sign come back, though LLVM cannot read them" {
	prof-encode --format proftext -o text "$TROUBLE/dollar-names.profdata"
	ok prof-decode text
	prints "\$s4main1ayyF func $H1 ir 5" "\$s4main1byyF func $H2 ir 7"
}

@test "proftext: a name that the format cannot hold does not pass in silence" {
	local name
	# shellcheck disable=SC2016 # a name that starts like a bitmap
	for name in a%0Ab %23a % '$%205'; do
		refuses "LLVM's text cannot hold the name \"$name\"" prof-encode --format proftext <<<"$name func 0x1 fe 1"
	done
}

@test "proftext: LLVM reads what is written" {
	need_llvm 22
	local case
	for case in "$INSTR"/llvm-22/{ir,mcdc,temporal,cs,block-cov}; do
		prof-encode --format proftext -o text "$case.profraw"
		same "$(llvm_facts 22 text)" "$(text_facts "$case.proftext")"
	done
}

@test "proftext: an error names the line" {
	put :ir :shiny f 1 1 1 >in
	refuses 'in:2: *shiny*' prof-merge in
	put :ir f 1 2 5 many >in
	refuses 'in:6: *many*' prof-merge in
	put :ir f 1 0 >in
	refuses 'in:4: *' prof-merge in
	put :ir f 1 1 5 1 7 1 0 >in
	refuses 'in:7: *kind*' prof-merge in
	put :ir f 1 3 5 6 >in
	refuses 'in:[4-7]: *' prof-merge in
	put :ir f 1 99999999999999 5 >in
	refuses 'in:[4-6]: *' prof-merge in
}
