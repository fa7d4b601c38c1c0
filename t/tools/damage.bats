#!/usr/bin/env bats
# --damaged, --max-loss and --strict in every family and on the fast paths, and text as people save it.
# shellcheck disable=SC2154 # the helpers set $cmd and $stderr

load ../helpers
load ../heap
load ../sample

YAML=$HEAP/llvm-22/extras.v4.yaml

# chop N FROM TO: a copy without its last N bytes.
chop() { head -c $(($(wc -c <"$2") - $1)) "$2" >"$3"; }

# policies GOOD BAD [OPTION...]: each way to treat a damaged input beside a sound one.
policies() {
	local good=$1 bad=$2 want threads
	shift 2
	want=$(prof-merge "$@" -w "2,$good" --sum-heap)
	refuses "$bad:*" prof-encode "$@" -o out "$good" "$bad"
	for threads in 1 3; do
		loses "$bad:*; skipped" '2 0 1 0' prof-merge "$@" --sum-heap -j "$threads" --damaged=skip "$good" "$bad" "$good"
		same "$(cut -f 1-3,5- <<<"$output")" "$(cut -f 1-3,5- <<<"$want")"
	done
	loses "$bad:" '0 0 1 0' prof-decode "$@" --damaged=skip "$bad"
	same "$output" ''
	loses "$bad:*; salvaged" '1 0 0 1' prof-merge "$@" --damaged=salvage --max-loss=50 "$bad" "$good"
	exits 1 prof-encode "$@" --damaged=salvage --max-loss=49 -o out "$bad" "$good"
	mentions '1 of 2 inputs' --max-loss
	refuses "$bad:*" prof-encode "$@" --damaged=skip --strict -o out "$bad" "$good"
	[ ! -e out ]
}

# salvaged FILE [OPTION...]: leave what it gives in $output.
salvaged() { loses "$1:" '0 0 0 1' prof-merge --damaged=salvage "$@"; }

@test "damage: indexed heap profiles" {
	local file
	for file in "$HEAP/llvm-19/basic.v0.profdata" "$BASIC.v4.profdata"; do
		chop 40 "$file" bad
		policies "$file" bad
	done
}

@test "damage: raw heap profiles" {
	need_symbolizer
	chop 40 "$BASIC.memprofraw" bad
	policies "$BASIC.memprofraw" bad -b "$BASIC.exe"
}

@test "damage: salvage takes the whole dumps of a raw heap profile" {
	need_symbolizer
	chop 40 "$BASIC.memprofraw" second
	cat "$BASIC.memprofraw" second >bad
	salvaged bad -b "$BASIC.exe"
	same "$(heap_facts <<<"$output" | four_fields | grep ' alloc ')" \
		"$(memory_facts "$BASIC.yaml" | four_fields | grep ' alloc ')"
}

@test "damage: YAML, of which salvage takes the records before the fault" {
	sed 's/AccessCount:     700/AccessCount:     many/' "$YAML" >bad
	policies "$BASIC.v4.yaml" bad
	salvaged bad
	same "$(cut -f 2,5- <<<"$output" | grep -E '^(alloc|access)')" $'alloc\t2\t8192\t900000\t3'
}

@test "damage: sample profiles in each format" {
	local file
	for file in "$S22"/calc.{binary,extbinary}.prof "$SAMPLE/src/calc.gcov"; do
		head -c 400 "$file" >bad
		policies "$file" bad
	done
	put ' 1: many' | cat "$S22/calc.proftext" - >bad
	policies "$S22/calc.proftext" bad
}

@test "damage: salvage takes whole sample functions, and no part of the broken one" {
	local file
	put 'f:9:1' ' 1: 9' 'g:5:1' ' 1: 2' ' 2: 3' >text
	prof-encode --format binary -o whole text
	chop 3 whole binary
	sed 's/2: 3/2: many/' text >typo
	for file in binary typo; do
		salvaged "$file"
		prints 'f sample . afdo 9 1' 'f line . 1 9'
	done
}

@test "damage: salvage takes the counters of a file whose heap section is cut" {
	local file=$HEAP/llvm-22/combined.v4.profdata
	need_llvm 22
	head -c $(($(section_of "$file") + 100)) "$file" >bad
	salvaged bad
	same "$(line_facts <<<"$output")" "$(llvm_facts 22 "$BASIC.profraw")"
}

@test "damage: a name that does not match its MD5 costs an indexed file one function" {
	need_llvm 22
	copy "$TROUBLE/run-clang22.profdata" bad
	poke bad "$(grep -a -b -o tp_sum bad | cut -d : -f 1)" X
	policies "$TROUBLE/run-clang22.profdata" bad
	salvaged bad
	mentions MD5
	same "$(line_facts <<<"$output")" "$(llvm_facts 22 "$TROUBLE/run-clang22.profdata" | grep -v ^tp_sum)"
}

@test "damage: among runs of a program seen before, a late fault is skipped whole or salvaged" {
	local threads
	copy "$RUN" wild
	poke wild 807 '\x7f' # the last of the 17 counters
	for threads in 1 4; do
		exits 0 prof-merge -j "$threads" --damaged=skip "$RUN" "$RUN" wild "$TROUBLE/cut-in-values.profraw" "$RUN"
		closes_with 3 0 2 0
		includes 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 3000 429 3 0' \
			'work icall 0x09e174bb72cbcdef 0 2700 src/app/main.c;op_add'
		exits 0 prof-merge -j "$threads" --damaged=salvage "$RUN" "$RUN" -w 10,wild
		closes_with 2 0 0 1
		includes 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 12000 1716 12 0' \
			'src/third_party/sum.c;mix func 0x0550aa894fffffff ir,raw10 2288 1144'
	done
}

@test "damage: large indexed files, which are read together, are salvaged and counted like others" {
	awk 'BEGIN { while (n < 9000) print "function" ++n "_", "func 0x1 ir,v13 1" }' | prof-encode -o good
	copy good bad
	poke bad "$(grep -a -b -o function77_ bad | cut -d : -f 1)" X
	loses MD5 '2 0 0 1' prof-merge --damaged=salvage -o sum good bad good
	same "$(awk '$5 != 3 { print $1, $5 } END { print NR }' sum)" "$(put 'function77_ 2' 9000)"
	exits 1 prof-merge --damaged=skip --max-loss=33 -o out good good bad
	mentions '1 of 3 inputs'
	: >empty
	loses empty '2 1 0 0' prof-merge --max-loss=34 -o out good good empty
}

@test "damage: ten warnings are shown, in the order of the inputs, and the rest are counted" {
	local n tool
	mkdir runs
	for n in {10..34}; do
		put 'f:1:1' ' x' >"runs/$n"
	done
	: >runs/empty
	cp "$CALC" runs/sound
	for tool in "${TOOLS[@]}" prof-reshape; do
		command_for "$tool"
		exits 0 "${cmd[@]}" -j 4 --damaged=skip -o out runs
		closes_with 1 1 25 0
		same "$(grep -o 'runs/[0-9a-z]*' <<<"$stderr" | xargs)" "$(echo runs/{10..19} runs/empty runs/34)"
		mentions '15 more'
	done
}

@test "damage: with every input lost, nothing is encoded" {
	put precious >out
	exits 1 prof-encode --damaged=skip -o out "$TROUBLE"/{zero-tail,killed-empty}.profraw
	mentions '2 inputs: 0 read, 1 empty, 1 skipped, 0 salvaged'
	same "$(cat out)" precious
}

@test "damage: a stray file in a directory is named" {
	mkdir runs
	cp "$RUN" runs
	put 'Runs of the nightly build.' >runs/NOTES
	refuses 'runs/NOTES:1: *' prof-encode -o out runs
	loses runs/NOTES '1 0 1 0' prof-encode --damaged=skip -o out runs
}

# Text as people save it

# saved HOW: standard input, changed in that way.
saved() {
	case $1 in
	crlf) awk '{ print $0 "\r" }' ;;
	bom) printf '\357\273\277' && cat ;;
	blank-lines) awk '{ print ""; print " \t"; print }' ;;
	trailing-blanks) awk '{ print $0 " \t " }' ;;
	no-last-newline) printf %s "$(cat)" ;;
	spaces) expand ;;
	all) saved trailing-blanks | saved blank-lines | saved crlf | saved bom ;;
	esac
}

# survives_saving FILE READER WANT: however it is saved, READER finds these facts in its lines.
survives_saving() {
	local how
	for how in crlf bom blank-lines trailing-blanks no-last-newline spaces all; do
		saved "$how" <"$1" >in
		prof-merge --strict in | "$2" | diff <(put "$3") - || fail "saved with $how"
	done
}

@test "saved text: LLVM's sample text" {
	local file
	for file in "$S22"/{calc,csprobe}.proftext; do
		survives_saving "$file" sample_facts "$(listing_facts "$file")"
	done
}

@test "saved text: LLVM's YAML" {
	survives_saving "$YAML" heap_facts "$(memory_facts "$YAML")"
}

@test "saved text: LLVM's counter text, and lines" {
	local file=$INSTR/llvm-22/ir.proftext
	survives_saving "$file" line_facts "$(text_facts "$file")"
	prof-decode "$file" >ours
	survives_saving ours line_facts "$(text_facts "$file")"
}

@test "saved text: lists of inputs and of names" {
	put 'f func 0x1 ir 1' 'g func 0x1 ir 1' 'h func 0x1 ir 1' >in
	put in 2,in | saved all >inputs
	put f h | saved all >names
	ok prof-filter --keep names < <(prof-merge -f inputs)
	prints "f func $H1 ir 3" "h func $H1 ir 3"
}

@test "saved text: UTF-16 and compressed lists are refused by name, with a command that mends them" {
	need gzip iconv
	local file form name mend
	for file in "$S22/calc.proftext" "$YAML"; do
		gzip -c "$file" >in.gzip
		iconv -f UTF-8 -t UTF-16 "$file" >in.UTF-16
		iconv -f UTF-8 -t UTF-16LE "$file" >in.UTF-16LE
		iconv -f UTF-8 -t UTF-16BE "$file" >in.UTF-16BE
		refuses 'in.gzip: compressed with gzip; pipe it through gzip -dc' prof-merge -f in.gzip
		for form in in.{UTF-16,UTF-16LE,UTF-16BE}; do
			name=${form#in.} name=${name%?E}
			refuses "$form: *$name*; pipe it through *" prof-merge "$form"
			read -r -a mend <<<"${stderr#*through }"
			"${mend[@]}" <"$form" | cmp - "$file"
			refuses "$form: *$name*" prof-merge -f "$form"
		done
	done
}
