#!/usr/bin/env bats
# prof-top. The sums in $RUN are those at the head of filter.bats, 10250 in all.

load ../helpers
load ../heap
load ../sample

APP='src/app/main.c;'

# rows ARGUMENT...: leave the rows in $output, and the comments, joined by "|", in $heads.
rows() {
	exits 0 prof-top --strict "$@"
	heads=$(sed -n 's/^# //p' <<<"$output" | tr '\t' ' ' | paste -s -d '|' -)
	output=$(sed '/^#/d' <<<"$output")
}

# ranks LINE...: the first and last columns of the rows.
ranks() { same "$(awk '{ print $1, $NF }' <<<"$output")" "$(put "$@")"; }

@test "top: a summary, then shares and cumulative shares" {
	rows "$RUN"
	same "$heads" '8 functions, 10250 in all|sum share cumul. function'
	prints "5001 48.79% 48.79% ${APP}startup" '1716 16.74% 65.53% src/third_party/sum.c;mix' '1287 12.56% 78.09% tp_sum' \
		'1144 11.16% 89.25% work' "900 8.78% 98.03% ${APP}op_add" "200 1.95% 99.98% ${APP}op_mul" \
		'2 0.02% 100.00% main' '0 0.00% 100.00% on_error'
}

@test "top: -n limits the rows but not the summary; ties go by name" {
	put f{34..10}' func 0x1 ir 4' >in
	rows -n 2 in
	same "${heads%|*}" '25 functions, 100 in all'
	prints '4 4.00% 4.00% f10' '4 4.00% 8.00% f11'
	rows in
	ranks '4 f'{10..29}
	rows -n 0 in
	ranks '4 f'{10..34}
}

@test "top: inputs and hashes of one name add up, exactly" {
	put 'f func 0x1 ir 9007199254740992' 'f func 0x2 ir 1' >in
	rows -w 2,in in
	ranks '27021597764222979 f'
}

@test "top: --by max and the total agree with LLVM, which leaves out context-sensitive counters" {
	need_llvm 22
	local file
	for file in "$RUN" "$INSTR/llvm-22/cs-sum.profdata"; do
		llvm 22 llvm-profdata show --topn=100 "$file" >shown
		rows --by max "$file"
		same "$(awk '{ print $4, $1 }' <<<"$output" | sort)" "$(sed -n 's/^  \(.*\), max count =/\1/p' shown | sort)"
		rows "$file"
		[[ $heads == *", $(sed -n 's/^Total count: //p' shown) in all"* ]]
	done
	rows -n 1 "$INSTR/llvm-22/cs.profraw"
	ranks '231 classify'
}

@test "top: --by entry warns where first counters are not entry counts" {
	rows --by entry < <(put 'f func 0x1 fe 1 90' 'g func 0x1 fe 3 0')
	prints '3 75.00% 75.00% g' '1 25.00% 100.00% f'
	rows --by entry "$INSTR/llvm-22/entry-first.profraw"
	warns pgo-instrument-entry prof-top --by entry "$RUN"
}

@test "top: samples by total, head, self and lines" {
	put f:100:2 ' 1: 7' ' 2: g:60' '  1: 5' '  2: h:45' '   1: 1' g:20:9 ' 1: 4' >in
	rows in
	prints '100 83.33% 83.33% f' '20 16.67% 100.00% g'
	rows --by head in
	ranks '9 g' '2 f'
	rows --by self in
	ranks '45 h' '40 f' '35 g'
	rows --by lines in
	ranks '9 g' '7 f' '1 h'
}

@test "top: the contexts of a function add up" {
	rows "$S22/cs.extbinary.prof"
	same "$(awk '{ print $1, $4 }' <<<"$output")" "$(awk -F '[]]:' '/^\[/ { sub(/.*[[ ]/, "", $1); sum[$1] += $2 }
		END { for (f in sum) print sum[f], f }' "$S22/cs.proftext" | sort -rn)"
}

@test "top: heap profiles have bytes, allocations and a class" {
	rows -b "$BASIC.exe" "$BASIC.v3.profdata"
	same "$heads" '3 functions, 5792 bytes in 13 allocations|bytes share cumul. allocs class function'
	prints "4096 70.72% 70.72% 1 cold $ARCHIVE" "1056 18.23% 88.95% 2 mixed $BUFFER" "640 11.05% 100.00% 10 hot $SCRATCH"
	rows --by allocs -n 1 "$BASIC.v3.profdata"
	same "${heads#*|}" 'allocs share cumul. bytes class function'
	prints "10 76.92% 76.92% 640 hot $(md5 "$SCRATCH")"
	rows <<<'f alloc .:1/1 memprof=3 1 8 1000 500'
	prints '8 100.00% 100.00% 1 notcold f'
}

@test "top: a file with heap contexts and counters gets a table of each" {
	rows "$HEAP/llvm-22/combined.v4.profdata"
	[[ $heads == *'|bytes share '*'|sum share '* ]]
	rows --by sum "$HEAP/llvm-22/combined.v4.profdata"
	[[ $heads != *bytes* ]]
}

@test "top: --callers of counters are the indirect calls" {
	rows --callers "${APP}op_add" "$RUN"
	same "$heads" '1 caller, 900 in all|calls share cumul. way caller'
	prints '900 100.00% 100.00% call work'
	rows --callers main "$RUN"
	same "${heads%|*}$output" '0 callers, 0 in all'
}

@test "top: --callers keeps the calls of a sample profile apart from its samples" {
	rows --callers gcd "$S22/cs.proftext"
	same "$heads" '2 callers, 16448 in all|total share cumul. way caller|3 callers, 567 in all|calls share cumul. way caller'
	prints '14553 88.48% 88.48% context op_gcd' '1895 11.52% 100.00% context run' \
		'390 68.78% 68.78% call op_gcd' '176 31.04% 99.82% call run' '1 0.18% 100.00% call main'
	rows --callers gcd --by head "$S22/cs.proftext"
	ranks '390 op_gcd' '176 run' '1 main'
	rows --callers mix "$CALC"
	prints '34852 80.34% 80.34% inlined next' '8528 19.66% 100.00% inlined op_add'
	rows --callers gcd "$S22/calc-md5.md5.prof"
	ranks "390 $(md5 op_gcd)" "88 $(md5 run)" "1 $(md5 main)"
}

@test "top: --callers of any heap frame, counting a recursion once" {
	put 'new alloc a:1/1,f:1/1,f:2/1,.:1/1 memprof=3 1 30 0 0' 'f alloc b:1/1,.:3/1i memprof=3 2 10 0 0' >in
	rows --callers f in
	prints '30 75.00% 75.00% 1 notcold call a' '10 25.00% 100.00% 2 notcold inlined b'
	rows --callers a in
	same "$output" ''
}

@test "top: what cannot be shown is an error" {
	local file
	for file in "$RUN" "$CALC" "$BASIC.v3.profdata"; do
		refuses 'the input has no function absent' prof-top --callers absent "$file"
		same "$output" ''
	done
	refuses '--by bytes is for heap contexts, and the input has none' prof-top --by bytes "$RUN"
	refuses 'the input has no counts' prof-top <<<'f symbol'
	exits 2 prof-top --by weight "$RUN"
	exits 2 prof-top -n -1 "$RUN"
}

@test "top: names are escaped, and c++filt demangles them" {
	rows <<<'a%09b%1B func 0x1 ir 0'
	prints '0 0.00% 0.00% a%09b%1B'
	need c++filt
	same "$(prof-top <<<'a.cc;_ZL1fi func 0x1 ir 1' | c++filt | tail -n 1 | cut -f 4)" 'a.cc;f(int)'
}

@test "top: a terminal gets aligned columns and bars" {
	put 'f func 0x1 ir 1000' 'g func 0x1 ir 500' 'h func 0x1 ir 0' >in
	on_terminal 'NO_COLOR=1 prof-top in'
	same "$output" "$(put '3 functions, 1500 in all' \
		' sum   share   cumul.             function' \
		'1000  66.67%   66.67%  ########## f' \
		' 500  33.33%  100.00%  #####      g' \
		'   0   0.00%  100.00%             h')"
	locale -a | grep -qi '^C.utf-*8$' || skip 'there is no C.UTF-8 locale'
	need_no_emulator "the C library cannot load this machine's locales"
	on_terminal 'NO_COLOR=1 LC_ALL=C.UTF-8 prof-top in'
	[[ $output == *'  █████      g'* ]]
}

@test "top: colour, unless NO_COLOR is set or the terminal is dumb" {
	cp "$RUN" in
	on_terminal 'prof-top in'
	[[ $output == *$'\e['* ]]
	on_terminal 'NO_COLOR= prof-top in'
	[[ $output == *$'\e['* ]]
	on_terminal 'TERM=dumb prof-top in'
	[[ $output != *$'\e'* ]]
	on_terminal 'prof-top -o out in'
	same "$(cat out)" "$(prof-top in)"
}

@test "top: rows fit the terminal, and a path is cut before a name" {
	put 'some/long/path/to/a/file.c;parse func 0x1 ir 3' 'a_function_with_a_very_long_name func 0x1 ir 1' >in
	on_terminal 'stty cols 50; NO_COLOR=1 prof-top in'
	same "$(tail -n 2 <<<"$output")" "$(put '  3  75.00%   75.00%  ########## ...a/file.c;parse' \
		'  1  25.00%  100.00%  ###        a_function_wit...')"
	on_terminal 'COLUMNS=36 NO_COLOR=1 prof-top in'
	same "$(tail -n 1 <<<"$output")" '  1  25.00%  100.00%  a_function_...'
	on_terminal 'COLUMNS=1 prof-top in'
}

@test "top: the calls of a caller add up, whatever the key" {
	put "f func $H1 ir,icall=2 12" "f icall $H1 0 7 g" "f icall $H1 1 5 g" >in
	notes indirect prof-top --callers g --by max in
	includes '12 100.00% 100.00% call f'
}

@test "top: an inlined copy that its own function repeats counts once" {
	put 'main sample . afdo 630 1' 'main line . 1 60' \
		'main sample .:2,f afdo,attr=4 570 0' 'main line .:2,f 1 500' \
		'main sample .:2,f:2,g afdo,attr=4 70 0' 'main line .:2,f:2,g 1 70' \
		'f sample . afdo 580 41' 'f line . 1 510' \
		'f sample .:2,g afdo,attr=4 70 0' 'f line .:2,g 1 70' \
		'g sample . afdo 70 7' 'g line . 1 70' >in
	for key in self lines; do
		rows --by "$key" in
		ranks '510 f' '70 g' '60 main'
	done
	rows --callers g in
	ranks '70 f'
}

@test "top: a note counts the functions that have lines but no total" {
	put 'f line . 1 10' 'g sample . afdo 5 0' >in
	notes 'left out 1 function without a "sample" line' prof-top in
	rows --by lines in
	ranks '10 f'
}

@test "top: --cs sums what LLVM shows with --showcs" {
	local both=$INSTR/llvm-22/cs-sum.profdata
	need_llvm 22
	rows --cs -n 0 "$both"
	same "$(awk '{ print $4, $1 }' <<<"$output" | sort)" "$(
		llvm 22 llvm-profdata show --showcs --all-functions --counts "$both" | tr -d '[],:' |
			awk '/^  [^ ]/ { name = $1 } /Block counts/ { for (i = 3; i <= NF; i++) sum[name] += $i }
				END { for (name in sum) print name, sum[name] }' | sort
	)"
	ok prof-top "$both"
	same "$output" "$(prof-top "$INSTR/llvm-22/ir.profdata")"
	refuses 'the input has no context-sensitive counters; *' prof-top --cs "$INSTR/llvm-22/ir.profdata"
	exits 2 prof-top --cs --by self "$both"
}
