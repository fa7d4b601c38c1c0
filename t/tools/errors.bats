#!/usr/bin/env bats
# Bad input, and failure going down a pipe.
# shellcheck disable=SC2154 # command_for sets $cmd

load ../helpers

DAMAGED=(cut-in-counters cut-in-names cut-in-values zero-tail name-length-zlib name-length-plain wild-counter)

# prefixes FILE STEP: fill the directory cut with truncated copies.
prefixes() {
	local size n
	size=$(wc -c <"$1")
	mkdir -p cut
	for ((n = 9; n < size; n += $2)); do
		head -c "$n" "$1" >"cut/${1##*.}-$n"
	done
}

@test "errors: a damaged file gets one message with its offset, and the old output stays" {
	local name tool
	mkdir dir
	put precious >dir/out
	for name in "${DAMAGED[@]}"; do
		refuses "$TROUBLE/$name.profraw: offset [0-9]*: *" prof-encode -o dir/out "$RUN" "$TROUBLE/$name.profraw"
	done
	for tool in "${TOOLS[@]}"; do
		refuses '<stdin>: offset [0-9]*: *' "$tool" -o dir/out "$RUN" - <"$TROUBLE/cut-in-names.profraw"
	done
	same "$(ls -A dir) $(cat dir/out)" 'out precious'
}

@test "errors: a bad line is named, and no output is made" {
	local tool
	for tool in "${TOOLS[@]}"; do
		refuses '<stdin>:2: *"many"' "$tool" -o out < <(put 'f func 0x1 ir 3' 'g func 0x2 ir many')
		[ ! -e out ]
	done
}

@test "errors: a raw counter may be 2^56 and no more, in a program seen before too" {
	cp "$RUN" big
	poke big 672 '\0\0\0\0\0\0\0\x01'
	ok prof-merge -j 1 "$RUN" big
	includes 'on_error func 0x0a4d0ad3efffffff ir,raw10 72057594037927936'
	poke big 672 '\x01'
	refuses 'big: offset 672: *' prof-merge -j 1 "$RUN" big
}

@test "errors: an unknown version is refused with the number found and the range known" {
	cp "$RUN" raw
	poke raw 8 '\x63'
	refuses 'raw: offset 8: *99*4*11*' prof-merge raw
	poke raw 8 '\x03'
	refuses 'raw: offset 8: *3*4*11*' prof-merge raw
	cp "$TROUBLE/run-clang22.profdata" indexed
	poke indexed 8 '\x0f'
	refuses 'indexed: offset 8: *15*1*14*' prof-merge indexed
}

@test "errors: sizes and offsets that point outside the file" {
	local offset
	for offset in 16 24 32 40 48 56 64 72 104 112 128 176 208 912; do
		cp "$RUN" raw
		poke raw "$offset" '\xf8\xff\xff\x7f'
		refuses 'raw: offset [0-9]*: *' prof-merge raw
	done
	for offset in 24 32 48 64 $((0x212)) $((0x21a)) $((0x23f)) $((0x530)); do
		cp "$TROUBLE/run-clang22.profdata" indexed
		poke indexed "$offset" '\xf8\xff\xff\x7f'
		refuses 'indexed: offset [0-9]*: *' prof-merge indexed
	done
}

@test "errors: compressed names with a wrong checksum" {
	cp "$RUN" raw
	poke raw $((0x364)) '\x00'
	refuses 'raw: offset [0-9]*: *' prof-merge raw
}

@test "errors: rubbish after a profile, or in place of one" {
	cat "$RUN" - <<<'not a profile' >tailed
	refuses 'tailed: offset 1016: *' prof-merge tailed
	printf '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0' >program
	refuses 'program:*' prof-merge program
}

@test "errors: a profile that needs its program is not taken for an empty one" {
	local name
	for name in corr-debug corr-binary; do
		refuses "*/$name.profraw: *correlat*" prof-merge "$INSTR/llvm-22/$name.profraw"
	done
}

@test "errors: a missing input or list, and an output that cannot be made" {
	local tool
	for tool in "${ALL_TOOLS[@]}"; do
		command_for "$tool"
		[ "$tool" = prof-check ] || refuses 'absent: *No such file*' "${cmd[@]}" -o out absent
		refuses 'absent: *No such file*' "${cmd[@]}" -o out -f absent
		refuses '*absent/out*No such file*' "${cmd[@]}" -o absent/out "$RUN"
	done
	[ ! -e out ]
}

@test "errors: a bad weight in a list names the line" {
	put "$RUN" "0,$RUN" >list
	refuses 'list:2: *weight*' prof-merge -f list
}

@test "errors: a tool that fails ends its lines with an error line" {
	local tool
	for tool in prof-decode prof-merge prof-filter; do
		exits 1 "$tool" "$RUN" "$TROUBLE/cut-in-names.profraw"
		ends_in_error
		exits 1 "$tool" "$RUN" absent
		ends_in_error
	done
}

@test "errors: an error line fails its reader, whatever --damaged says" {
	local mode
	put 'f func 0x1 ir 1' '- error - - - trouble' >in
	for mode in fail skip salvage; do
		refuses 'in:2: *trouble*' prof-encode --damaged="$mode" -o out in "$RUN"
		[ ! -e out ]
	done
	exits 1 prof-filter --type func -e nothing in
	ends_in_error
	exits 1 prof-merge --sorted in
	ends_in_error
}

@test "errors: failure reaches the end of a pipeline without pipefail" {
	cp "$RUN" good
	cp "$TROUBLE/cut-in-names.profraw" bad
	put precious >out
	exits 1 sh -c 'prof-decode good bad | sort | prof-merge | prof-filter -x main | prof-encode -o out'
	stderr=$(grep '^prof-encode' <<<"$stderr")
	says 'prof-encode: <stdin>:*bad*'
	same "$(cat out)" precious
}

@test "damaged: an empty file is named and passed over" {
	: >killed
	loses 'killed*empty' '1 1 0 0' prof-merge killed "$RUN"
	same "$output" "$(prof-merge "$RUN")"
	exits 1 prof-merge --strict killed "$RUN"
	mentions killed
}

@test "damaged: skip takes nothing from a damaged input, and names it" {
	local name tool
	for name in "${DAMAGED[@]}"; do
		loses "$name.profraw" '2 0 1 0' prof-merge -j 1 --damaged=skip "$RUN" "$TROUBLE/$name.profraw" "$RUN"
		same "$output" "$(prof-merge -w "2,$RUN")"
	done
	put 'f func 0x1 ir 1' 'g func 0x1 ir many' >bad.lines
	put :ir f 1 1 1 g 1 1 many >bad.text
	cat "$RUN" "$TROUBLE/cut-in-values.profraw" >bad.raw
	for tool in prof-decode prof-merge prof-filter; do
		exits 0 "$tool" --damaged=skip bad.lines bad.text bad.raw - <<<'h func 0x1 ir 2'
		mentions bad.lines:2 bad.text:9 bad.raw
		prints "h func $H1 ir 2"
	done
}

@test "damaged: a file cut anywhere is noticed" {
	untraced prefixes "$RUN" 11
	untraced prefixes "$TROUBLE/run-clang22.profdata" 13
	exits 0 prof-merge --damaged=skip "$RUN" cut
	same "$output" "$(prof-merge "$RUN")"
}

@test "damaged: salvage takes the sound lines of a text" {
	put 'f func 0x1 ir 1' 'g func 0x1 ir many' 'h func 0x1 ir 3' >in
	loses in:2 '0 0 0 1' prof-merge --damaged=salvage in
	prints "f func $H1 ir 1" "h func $H1 ir 3"
}

@test "damaged: kinds that do not mix are not damage" {
	refuses '*front-end.profraw*' prof-merge --damaged=skip "$RUN" "$TROUBLE/front-end.profraw"
}

@test "damaged: --max-loss bounds the share of damaged and empty inputs" {
	: >killed
	local inputs=("$RUN" killed "$RUN" "$TROUBLE/zero-tail.profraw")
	exits 1 prof-encode --damaged=skip --max-loss=49 -o out "${inputs[@]}"
	mentions --max-loss
	[ ! -e out ]
	exits 1 prof-decode --damaged=salvage --max-loss=49.9 "${inputs[@]}"
	ends_in_error
	exits 0 prof-merge --damaged=skip --max-loss=50 "${inputs[@]}"
	includes 'tp_sum func 0x0209aa3e1d398548 ir,raw10 2288 286'
}

@test "damaged: --strict makes a warning an error, and is quiet otherwise" {
	exits 1 prof-merge --strict --damaged=skip -o out "$RUN" "$TROUBLE/zero-tail.profraw"
	[ ! -e out ]
	exits 1 prof-decode --strict <<<'f func 0x1 ir 6e+09'
	ends_in_error
	ok prof-encode --strict --max-loss=0 -o out "$RUN"
}
