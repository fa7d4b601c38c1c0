#!/usr/bin/env bats
# What was asked for and did not happen is said, and messages say what to do next.

load ../helpers

HEAP=$DATA/memprof/llvm-22

counters() { put 'main func 0x1 ir 1' 'a.c;helper func 0x1 ir 5' 'main icall 0x1 0 3 far' >in; }

@test "advice: each pattern and listed name that matches nothing draws a note" {
	counters
	put main - mian >list
	notes 'list:3: mian matched nothing' prof-filter --keep list in
	functions_are main
	notes 'list:3: mian matched nothing' prof-filter --top 1 --drop list in
	notes '"zz" matched nothing' prof-filter -e main -e zz in
	notes '"zz" matched nothing' prof-filter --deep -x zz in
	notes '"app::Parser" matched nothing; *mangled' prof-filter -e app::Parser in
}

@test "advice: a rule that another hides has still matched" {
	counters
	put main >list
	ok prof-filter -e main -e mai --keep list in
	ok prof-filter -e main -x helper in
	ok prof-filter --type icall -x helper in
	ok prof-filter --deep -x main -x far in
	put 'f sample . afdo 9 1' 'f sample .:1,g afdo 4 0' >samples
	ok prof-filter --deep -x '^f$' -x '^g$' samples
	put 'f alloc m:1/1,g:1/1,.:1/2 - 1 100 10 1' >heap
	ok prof-filter --deep -e '^f$' -e '^g$' -x '^m$' heap
}

@test "advice: a pattern cannot see names that are only hashes, and a list can" {
	put "$(md5 main) func 0x1 ir 1" >in
	notes 'matched nothing; *-b PROGRAM' prof-filter -x main in
	notes 'matched only the digits of hashes; *-b PROGRAM' prof-filter -x '[a-f]' in
	ok prof-filter -x "$(md5 main)" in
	put main >list
	ok prof-filter --drop list in
}

@test "advice: an absent name is offered with its file" {
	counters
	for name in helper a.c:helper 'b.c;helper'; do
		put "$name" >list
		notes 'did you mean a.c;helper[?]' prof-filter --keep list in
		put "$name other" >map
		warns 'did you mean a.c;helper[?]' prof-rename --map map in
		refuses '*no function*did you mean a.c;helper[?]' prof-top --callers "$name" in
	done
	notes 'did you mean a.c;helper[?]' prof-filter -e '^helper$' in
}

@test "advice: prof-data notes patterns and remappings that match nothing" {
	counters
	exits 0 prof-data merge --no-function=zz -o out in
	says 'prof-data: note: *"zz" matched nothing'
	put 'zz other' >map
	exits 0 prof-data merge --remapping-file=map -o out in
	says 'prof-data: note: map:1: zz matched nothing'
	prof-encode -o counts in
	put 'f sample . afdo 9 1' 'f line . 1 9' | prof-encode -o samples
	for command in 'show counts' 'overlap counts counts' 'show --sample samples' 'overlap --sample samples samples'; do
		# shellcheck disable=SC2086 # several words
		exits 0 prof-data $command --function=zz
		says 'prof-data: note: --function=zz matched nothing'
	done
}

@test "advice: the callers in counters are only the indirect ones" {
	counters
	notes 'records only indirect calls' prof-top --callers far in
	notes 'records only indirect calls' prof-top --callers main in
}

@test "advice: a program that names nothing draws a note in every tool" {
	put '0x1111111111111111 sample . afdo,md5 8 1' >in
	for tool in prof-decode prof-merge prof-filter prof-top prof-fold; do
		notes 'basic.exe names nothing in' "$tool" -b "$HEAP/basic.exe" in
	done
	notes 'basic.exe names nothing in' prof-encode -o out -b "$HEAP/basic.exe" in
	notes 'basic.exe names nothing in' prof-diff -b "$HEAP/basic.exe" in in
	put "$(md5 main) sample . afdo,md5 8 1" >only-main
	notes 'names nothing but main' prof-merge -b "$HEAP/basic.exe" in only-main
	ok prof-merge -b "$HEAP/basic.exe" only-main
	put "$(md5 _Z12make_archivev) sample . afdo,md5 8 1" >known
	ok prof-decode -b "$HEAP/basic.exe" -b "$HEAP/basic.exe" in known
	ok prof-diff -b "$HEAP/basic.exe" known in
}

@test "advice: a heap version that new compilers refuse draws a note, unless it is for an old one" {
	put 'f alloc .:1/2 - 1 100 10 1' | prof-encode --llvm 17 -o old 2>/dev/null
	notes 'version 0, which clang 20 and later refuse; choose the release with --llvm N' prof-encode -o out old
	ok prof-encode --llvm 17 -o out old
}

@test "advice: a truncated file mentions --damaged" {
	head -c 700 "$RUN" >short
	refuses 'short: *truncated*--damaged=skip or salvage' prof-merge short
	refuses 'short: *truncated*--failure-mode=warn' prof-data merge -o out short
}

@test "advice: a raw heap profile without -b gives the program's build id" {
	need_llvm 22 llvm-readelf
	id=$(llvm 22 llvm-readelf -n "$HEAP/basic.exe" | awk '/Build ID/ { print $3 }')
	refuses "*-b; the program has build id $id" prof-merge "$HEAP/basic.memprofraw"
}

@test "advice: lines that are named like a compiler's profile draw a note" {
	counters
	notes 'app.profdata will hold text*prof-encode -o app.profdata' prof-merge -o app.profdata in
	same "$(<app.profdata)" "$(prof-merge in)"
	notes 'prof-encode -o app.afdo' prof-scale -o app.afdo 2 in
	ok prof-merge -o app.profdata.txt in
	ok prof-encode -o app.profdata in
}

@test "advice: build ids that an old version leaves out are only a note" {
	notes 'build ids (1)' prof-encode -o out "$INSTR/llvm-17/fe.profraw"
}

@test "advice: what holds no counts needs --allow-empty" {
	for line in 'f symbol -' '_ZTV1A vtname -' '- trace - - 1 f' 'f icall 0x1 0 3 g' "$(prof-filter --type buildid "$RUN")"; do
		put "$line" >in
		exits 1 prof-encode -o out in
		mentions --allow-empty
		[ ! -e out ]
		exits 0 prof-encode --allow-empty -o empty in
	done
	put 'f func 0x1 ir 0' >in
	notes '--sparse leaves none' prof-encode --sparse -o out in
}

@test "advice: no control character of a name reaches a report or a message" {
	name='a%1B%7F%C2%9B%9B%C4%9B'
	put "$name func 0x1 ir,temporal,icall=1 3" "$name icall 0x1 0 3 $name" "- trace - - 1 $name" >in
	put "$name sample . afdo 9 1" "$name sample .:1,$name afdo 4 0" "$name call . 2 1 $name" "$name symbol -" >samples
	put "b$name func 0x1 ir,temporal,icall=1 3" >other
	put "c$name" >list
	prof-encode --llvm 22 -o indexed in
	prof-encode -o afdo samples
	cp in $'in\302\233'
	for command in 'prof-top in' 'prof-fold samples' 'prof-order in' 'prof-diff in other' \
		'prof-filter --keep list -o rest in' \
		'prof-data order indexed' 'prof-data overlap --function=a indexed indexed' \
		'prof-data show --all-functions --ic-targets --topn=1 --temporal-profile-traces indexed' \
		'prof-data show --covered indexed' 'prof-data show --sample --json afdo' \
		'prof-data show --sample --show-prof-sym-list --hot-func-list afdo' \
		'prof-data overlap --sample --function=a afdo afdo'; do
		$command >out 2>&1
		grep -q $'\304\233' out || fail "$command does not show the name"
		sed $'s/\304\233//g' out >rest
		run -1 grep -a $'[\033\177\233]' rest
	done
	exits 0 prof-check $'in\302\233'
	[[ $output == in%C2%9B* ]]
	refuses 'gone%C2%9B%7F: *' prof-merge $'gone\302\233\177'
	ok prof-decode other
	[[ $output == $'ba%1B%7F\302\233%9B\304\233\t'* ]]
}
