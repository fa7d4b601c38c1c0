#!/usr/bin/env bats
# prof-filter. The functions of $RUN, with the sum and the largest of their counters:
#   startup 5001 5000    mix 1716 1144    tp_sum 1287 1144    work 1144 1000
#   op_add   900  900    op_mul 200 100   main      2    1    on_error 0 0

load ../helpers

APP='src/app/main.c;'
MIX='src/third_party/sum.c;mix'

# keeps NAMES OPTION...: from the file "in", these functions keep all their lines, and the others none.
keeps() {
	exits 0 prof-filter --strict "${@:2}" in
	same "$(sort <<<"$output")" "$(prof-decode in | awk -v names=" $1 " 'index(names, " " $1 " ")' | sort)"
}

@test "filter: -e keeps a function with all that belongs to it" {
	local work=0x09e174bb72cbcdef
	ok prof-filter -e '^work$' "$RUN"
	prints_set "work func $work ir,raw10,icall=1,memop=1 1000 143 1 0" \
		"work icall $work 0 "{"900 ${APP}op_add","100 ${APP}op_mul"} "work memop $work 0 "{'750 9','250 8'} \
		'- buildid 0xe74ce4976aaa5725dea0b94b4d7ab69925c81a2f - -'
}

@test "filter: -x drops a function with all that belongs to it" {
	put 'f func 0x1 ir,icall=1 1' 'f icall 0x1 0 1 g' 'g func 0x1 ir 2' 'f memop 0x1 0 1 8' 'f vtable 0x1 0 1 V' \
		'f bitmap 0x1 0x01' 'f uniform 0x1 - 1' 'f unibits 0x1 0xff' >in
	ok prof-filter -x f in
	prints "g func $H1 ir 2"
}

@test "filter: patterns are extended and unanchored, and see only the name" {
	ok prof-filter -e 'op_(add|mul)|r{2}' "$RUN"
	functions_are "$APP"op_{add,mul} on_error
	notes 'matched nothing' prof-filter -x 'func|raw10|0x' "$RUN"
	same "$output" "$(prof-decode "$RUN")"
}

@test "filter: patterns see the real name, not its escapes" {
	put 'a%20b func 0x1 fe 1' 'a%2Cb func 0x1 fe 2' 'a%2520b func 0x1 fe 3' >in
	ok prof-filter -e '^a[ ,]b$' in
	functions_are a%20b a%2Cb
	ok prof-filter -e %20 in
	functions_are a%2520b
}

@test "filter: -e and --keep unite; -x and --drop win" {
	put main tp_sum absent >keep
	put "${APP}op_mul" >drop
	exits 0 prof-filter -e op_ -e '^work' --keep keep --drop drop -x '^tp' -x nothing "$RUN"
	functions_are main work "${APP}op_add"
}

@test "filter: a list holds whole names, not patterns" {
	put main op_add 'w.rk' >list
	exits 0 prof-filter --keep list "$RUN"
	functions_are main
	exits 0 prof-filter --drop list "$RUN"
	functions_are on_error tp_sum work "$MIX" "$APP"{op_add,op_mul,startup}
}

@test "filter: column 1 serves as a list" {
	put 'a%20b func 0x1 fe 1' "$(md5 g) func 0x1 fe 2" 'h func 0x1 fe 3' >in
	prof-decode in | cut -f 1 | grep -v '^h' >list
	ok prof-filter --drop list in
	prints "h func $H1 fe 3"
}

@test "filter: an empty --keep list keeps no function" {
	: >list
	exits 0 prof-filter --keep list <<<'f func 0x1 ir 1'
	same "$output" ''
}

@test "filter: selecting by name keeps the order and combines nothing" {
	ok prof-filter -x h < <(put 'g func 0x1 ir 1' 'f func 0x1 ir 2' 'h func 0x1 ir 3' 'g func 0x1 ir 4')
	prints "g func $H1 ir 1" "f func $H1 ir 2" "g func $H1 ir 4"
}

@test "filter: --type keeps the types listed" {
	ok prof-filter --type icall,memop "$RUN"
	prints_set "work "{icall\ 0x09e174bb72cbcdef\ 0\ {"900 ${APP}op_add","100 ${APP}op_mul"},memop\ 0x09e174bb72cbcdef\ 0\ {750\ 9,250\ 8}}
	ok prof-filter --type func -e '^work' "$RUN"
	prints 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 1000 143 1 0'
}

@test "filter: --min-count judges the largest counter, inclusively" {
	ok prof-filter --min-count 1000 "$RUN"
	functions_are "${APP}startup" "$MIX" tp_sum work
	includes 'work memop 0x09e174bb72cbcdef 0 250 8'
	ok prof-filter --min-count 1001 "$RUN"
	functions_are "${APP}startup" "$MIX" tp_sum
}

@test "filter: counts are judged after merging, for all the hashes of a name" {
	put 'f func 0x1 ir 0 3' 'g func 0x1 ir 4 4' 'f func 0x2 ir 0' 'f func 0x1 ir 0 2' >in
	ok prof-filter --min-count 5 in
	prints "f func $H1 ir 0 5" "f func $H2 ir 0"
}

@test "filter: --nonzero drops names that never ran" {
	put 'f func 0x1 ir 0 0' 'f func 0x2 ir 0 1' 'g func 0x1 ir,memop=1 0 0' 'g memop 0x1 0 0 8' >in
	ok prof-filter --nonzero in
	prints "f func $H1 ir 0 0" "f func $H2 ir 0 1"
}

@test "filter: --top ranks names by the sum of their counters" {
	ok prof-filter --top 2 "$RUN"
	functions_are "${APP}startup" "$MIX"
	put 'f func 0x1 ir 9' 'g func 0x1 ir 3 3' 'g func 0x2 ir 4' >in
	ok prof-filter --top 1 in
	functions_are g
	ok prof-filter --top 5 in
	functions_are f g
}

@test "filter: --top breaks a tie from the content" {
	put {c,a,d,b}' func 0x1 ir 5' >in
	ok prof-filter --top 2 in
	same "$(wc -l <<<"$output")" 2
	same "$(sort in | prof-filter --top 2)" "$output"
}

@test "filter: --top ranks what the patterns leave" {
	ok prof-filter -x startup --top 2 "$RUN"
	functions_are "$MIX" tp_sum
}

@test "filter: --hot keeps the fewest functions that reach the share" {
	ok prof-filter --hot 48 "$RUN" # 5001 of 10250 is 48.8%
	functions_are "${APP}startup"
	ok prof-filter --hot 49 "$RUN"
	functions_are "${APP}startup" "$MIX"
	ok prof-filter --hot 99.9 "$RUN"
	functions_are "$APP"{startup,op_add,op_mul} "$MIX" tp_sum work
}

@test "filter: sums beyond 2^64 do not wrap" {
	put 'f func 0x1 ir 9223372036854775808 9223372036854775808 1' 'g func 0x1 ir 5' >in
	ok prof-filter --top 1 in
	functions_are f
	ok prof-filter --hot 90 in
	functions_are f
}

@test "filter: targets and lines of no function stay, unless --deep" {
	put 'f func 0x1 ir,icall=1 9' 'f icall 0x1 0 5 g' 'f icall 0x1 0 4 h' 'g func 0x1 ir 5' '- trace - - 1 f g h' \
		'- buildid 0xab' 'V vtname' >in
	ok prof-filter -x '^g$' in
	prints "f func $H1 ir,icall=1 9" "f icall $H1 0 5 g" "f icall $H1 0 4 h" '- trace - - 1 f g h' \
		'- buildid 0xab - -' 'V vtname - - -'
	ok prof-filter --deep -x '^g$' in
	prints "f func $H1 ir,icall=1 9" "f icall $H1 0 4 h" '- trace - - 1 f h' '- buildid 0xab - -' 'V vtname - - -'
	ok prof-filter -e '^g$' in
	prints "g func $H1 ir 5" '- trace - - 1 f g h' '- buildid 0xab - -' 'V vtname - - -'
}

@test "filter: --deep follows a judgement by count" {
	ok prof-filter --deep --min-count 500 "$RUN"
	only icall
	prints "work icall 0x09e174bb72cbcdef 0 900 ${APP}op_add"
}

@test "filter: the result is llvm-profdata's with --function and --no-function" {
	need_llvm 22
	llvm 22 llvm-profdata merge --function='^[a-n]' --no-function=helper -o want "$INSTR/llvm-22/fe.profraw"
	prof-filter -e '^[a-n]' -x helper "$INSTR/llvm-22/fe.profraw" | prof-encode --llvm 22 | cmp want -
}

@test "filter: a bad pattern, number or type is wrong usage" {
	local option
	for option in '-e(' '-x[' --top=many --min-count=-1 --hot=101 --type=funk; do
		exits 2 prof-filter "$option" "$RUN"
		mentions 'prof-filter: '
		same "$output" ''
	done
}

@test "filter: a list that cannot be read is an error" {
	refuses '*absent*' prof-filter --keep absent "$RUN"
}

# Heap and sample profiles. More is in heap.bats and sample.bats.

# AllocCount: temp 50 in two contexts, grab 40, keep 10. In bytes the order is the reverse.
heap() {
	put 'temp alloc main:2/3,work:4/5,.:1/10 memprof=3 30 480 10 9000' \
		'keep alloc main:1/3,.:2/10 memprof=3 10 40960 3000000 0' \
		'grab alloc main:3/3,keep:1/7,.:1/9 memprof=3 40 3200 20 700' \
		'temp alloc main:4/3,.:1/10 memprof=3 20 320 10 9000'
}

# Total and largest count: run 600 200, step 300 300, log 100 100. Only a copy of tiny exists.
samples() {
	put 'run sample . afdo 600 1' 'run line . 1 200' 'run call . 1 150 step' 'run call . 1 50 log' \
		'run sample .:2,log afdo 150 0' 'run line .:2,log 1 150' 'run sample .:3,tiny afdo 50 0' 'run line .:3,tiny 1 50' \
		'step sample . afdo 300 150' 'step line . 1 300' 'log sample . afdo 100 50' 'log line . 1 100'
}

@test "filter: --deep follows a list, --top and --hot into call targets" {
	local option
	put 'f func 0x1 ir,icall=1 60' 'f icall 0x1 0 30 g' 'f icall 0x1 0 10 h' 'g func 0x1 ir 30' 'h func 0x1 ir 10' >in
	put f g >keep
	put h >drop
	for option in --keep=keep --drop=drop --top=2 --hot=90; do
		ok prof-filter --deep "$option" in
		prints "f func $H1 ir,icall=1 60" "f icall $H1 0 30 g" "g func $H1 ir 30"
	done
}

@test "filter heap: a list selects by the function that allocates" {
	heap >in
	put keep work >list
	keeps keep --keep list
	keeps 'grab temp' --drop list
}

@test "filter heap: a list of names reaches the hashes of an indexed file" {
	heap | prof-encode -o in
	put temp >list
	keeps "$(md5 temp)" --keep list
	keeps "$(md5 grab) $(md5 keep)" --drop list
}

@test "filter heap: --top and --hot rank by the AllocCount of all a function's contexts" {
	heap >in
	keeps temp --top 1
	keeps 'temp grab' --top 2
	keeps temp --hot 50
	keeps 'temp grab' --hot 50.1
	keeps 'temp grab' --hot 90
	keeps 'temp grab keep' --hot 90.1
	keeps grab -x temp --top 1
}

@test "filter heap: --min-count judges the largest context, and keeps the others with it" {
	heap >in
	keeps 'temp grab' --min-count 30
	keeps grab --min-count 31
	keeps '' --min-count 41
}

@test "filter heap: under --deep a list sees every frame, by name or by hash" {
	local file
	heap >text
	prof-encode -o indexed text
	put keep work >list
	for file in text indexed; do
		same "$(prof-filter --deep --keep list "$file" | cut -f 5 | sort -n | xargs)" '10 30 40'
		same "$(prof-filter --deep --drop list "$file" | cut -f 5)" 20
	done
}

@test "filter heap: under --deep a count judges only the function that allocates" {
	heap >in
	keeps 'temp grab' --deep --top 2
	keeps 'temp grab' --deep --hot 90
	keeps 'temp grab' --deep --min-count 11
}

@test "filter sample: a list selects whole functions, with what is inlined into them" {
	samples >in
	put run tiny >list
	keeps run --keep list
	keeps 'step log' --drop list
	put log tiny >list
	keeps 'run step' --drop list
}

@test "filter sample: a list of names drops hashes" {
	samples | prof-encode --md5 -o in
	put run >list
	keeps "$(md5 step) $(md5 log)" --drop list
}

@test "filter sample: --top and --hot rank by total, and --min-count by the largest count" {
	samples >in
	keeps run --top 1
	keeps 'run step' --top 2
	keeps run --hot 60
	keeps 'run step' --hot 60.1
	keeps 'run step' --hot 90
	keeps 'run step log' --hot 90.1
	keeps 'run step' --min-count 200
	keeps step --min-count 201
	keeps step --min-count 201 --top 1
}

@test "filter sample: the contexts of a function are ranked together" {
	put 'f sample a:1,. afdo,cs 30 1' 'f sample b:1,. afdo,cs 30 1' 'g sample f:1,. afdo,cs 40 1' >in
	keeps f --top 1
	keeps f --hot 60
}

@test "filter sample: --deep follows a list or a count into copies and targets" {
	local option
	samples >in
	put run step tiny >keep
	put log >drop
	for option in --keep=keep --drop=drop --top=2 --hot=90 --min-count=101; do
		ok prof-filter --deep "$option" in
		prints_set 'run sample . afdo 450 1' 'run line . 1 200' 'run call . 1 150 step' \
			'run sample .:3,tiny afdo 50 0' 'run line .:3,tiny 1 50' 'step sample . afdo 300 150' 'step line . 1 300'
	done
}

@test "filter sample: under --deep, an inlined function that --keep does not list goes" {
	samples >in
	put run >list
	ok prof-filter --deep --keep list in
	prints 'run sample . afdo 400 1' 'run line . 1 200'
}

@test "filter: ranks as prof-top does, without the context-sensitive counters" {
	put 'f func 0x1 ir,cs 10' 'f func 0x1000000000000001 ir,cs 1000' 'g func 0x2 ir,cs 90' \
		'h func 0x1000000000000003 ir,cs 500' >in
	ok prof-top -n 1 in
	includes '90 90.00% 90.00% g'
	ok prof-filter --top 1 in
	functions_are g
	ok prof-filter --hot 90 in
	functions_are g
	ok prof-filter --nonzero in
	functions_are f g h

	grep 0x1000 in >only-cs
	ok prof-top -n 1 only-cs
	includes '1000 66.67% 66.67% f'
	ok prof-filter --hot 70 only-cs
	functions_are f h
}

@test "filter: a function marked hot outranks any count, and --deep drops vtables" {
	ok prof-filter --top 1 <<<"$(put "f func $H1 ir,hot 0" "g func $H1 ir 50")"
	functions_are f
	ok prof-filter --deep -x 1A <<<"$(put "f func $H1 ir,vtable=1 5" "f vtable $H1 0 3 _ZTV1A" "f vtable $H1 0 2 _ZTV1B")"
	prints "f func $H1 ir,vtable=1 5" "f vtable $H1 0 2 _ZTV1B"
}
