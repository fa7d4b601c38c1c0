#!/usr/bin/env bats
# What all the tools share: operands, lists, weights, output files and usage.
# shellcheck disable=SC2154 # `run` sets $stderr

load ../helpers

# counted N FILE...: each file gets a profile in which f ran N times.
counted() {
	local file
	for file in "${@:2}"; do
		put "f func 0x1 ir,v12 $1" >"$file"
	done
}

# total_is N ARGUMENT...: every tool finds that f ran N times in these inputs.
total_is() {
	local tool
	for tool in "${TOOLS[@]}"; do
		"$tool" "${@:2}" >"$BATS_TEST_TMPDIR/result"
		ok prof-merge "$BATS_TEST_TMPDIR/result"
		prints "f func $H1 ir,v12 $1"
	done
}

@test "inputs: the format is found by content, in a file, a redirection and a pipe" {
	local file want
	want=$(text_facts "$INSTR/llvm-22/ir.proftext")
	prof-decode "$INSTR/llvm-22/ir.profraw" >ir.lines
	for file in "$INSTR"/llvm-22/ir.prof{raw,data,text} ir.lines; do
		cp "$file" misnamed.profdata
		same "$(prof-decode misnamed.profdata | line_facts)" "$want"
		same "$(prof-filter <"$file" | line_facts)" "$want"
		same "$(prof-merge - < <(cat "$file") | line_facts)" "$want"
		same "$(prof-encode <(cat "$file") | prof-decode | line_facts)" "$want"
	done
}

@test "inputs: all formats add up in one run" {
	prof-decode "$INSTR/llvm-22/ir.profraw" >ir.lines
	ok prof-merge "$INSTR"/llvm-22/ir.prof{raw,data,text} - <ir.lines
	same "$(awk '$1 == "twice" { print $5 }' <<<"$output")" $((4 * 14))
}

@test "inputs: a magic number that arrives in pieces" {
	ok prof-merge < <(head -c 3 "$RUN" && sleep 0.1 && tail -c +4 "$RUN")
	includes 'tp_sum func 0x0209aa3e1d398548 ir,raw10 1144 143'
}

@test "inputs: directories are searched to any depth" {
	mkdir -p runs/deep/er runs/none
	counted 1 runs/a
	counted 10 runs/deep/b 'runs/deep/er/c d'
	counted 100 apart
	total_is 121 runs/ apart
}

@test "inputs: a directory is decoded in the order of its names" {
	local n
	mkdir runs
	for n in 3 1 4 2 5; do
		counted "$n" "runs/$n"
	done
	same "$(prof-decode runs | cut -f 5)" "$(put 1 2 3 4 5)"
}

@test "inputs: -w weighs a file or a directory, whose name may hold a comma" {
	mkdir runs
	counted 1 a,b
	counted 100 runs/a runs/b
	total_is 603 -w 2,a,b -w 3,runs a,b
}

@test "inputs: -f reads paths with optional weights" {
	mkdir runs
	counted 1 a
	counted 10 'b c' d,e
	counted 1000 runs/a
	put a '3,b c' '' d,e 2,runs >list
	put 5,a >second
	total_is 2047 -f list -f second a
}

@test "inputs: -f - reads the list from standard input" {
	counted 1 a
	ok prof-merge -f - < <(put a 2,a)
	prints "f func $H1 ir,v12 3"
}

@test "inputs: an empty list or directory does not mean standard input" {
	mkdir runs
	: >list
	exits 0 prof-merge -f list <<<'f func 0x1 ir 1'
	same "$output" ''
	exits 1 prof-encode -o out runs <<<'f func 0x1 ir 1'
	[ ! -e out ]
}

@test "inputs: -- ends the options" {
	counted 4 ./-w
	total_is 4 -- -w
}

@test "inputs: more files than may be open at once" {
	local i
	mkdir runs
	untraced counted 1 runs/{1..300}
	ulimit -n 48
	for i in 1 4; do
		total_is 300 -j "$i" runs
	done
}

@test "inputs: the output may also be an input" {
	local tool
	counted 1 a
	for tool in "${TOOLS[@]}"; do
		counted 10 total
		ok "$tool" -o total total a
		same "$output" ''
		ok prof-merge total
		prints "f func $H1 ir,v12 11"
	done
}

@test "inputs: the output is passed over inside a directory, and nothing else is left there" {
	local tool
	mkdir runs
	counted 1 runs/a runs/z
	for tool in "${TOOLS[@]}"; do
		counted 10 runs/total
		ok "$tool" -o ./runs/../runs/total runs
		ok prof-merge runs/total
		prints "f func $H1 ir,v12 2"
		same "$(ls -A runs)" "$(put a total z)"
	done
}

@test "inputs: the output is replaced, not rewritten, and obeys the umask" {
	counted 1 in
	put old >out
	ln out other-link
	umask 027
	ok prof-merge -o out in
	same "$(cat other-link)" old
	ok prof-merge -o new in
	same "$(find new -perm 640)" new
}

@test "inputs: -o writes into a named pipe" {
	need timeout
	mkfifo pipe
	timeout 60 cat pipe >got 3>&- &
	local reader=$!
	timeout 60 prof-encode -o pipe "$INSTR/llvm-22/fe.profraw"
	wait "$reader"
	[ -p pipe ]
	cmp got "$INSTR/llvm-22/fe.profdata"
}

@test "usage: --help lists the options and --version names the tool" {
	local tool option
	local -A own=(
		[prof-merge]=--sorted
		[prof-filter]='-e -x --keep --drop --type --min-count --top --hot --nonzero --deep'
		[prof-encode]='--llvm --format --sparse --allow-empty'
		[prof-reshape]='--flatten --nest --trim-cold --merge-cold --cold-depth'
	)
	for tool in "${ALL_TOOLS[@]}"; do
		ok "$tool" --help
		for option in "$tool" -o -f -w -j --damaged --max-loss --strict ${own[$tool]:-}; do
			[[ $output == *" $option"* ]] || fail "$tool --help lacks $option"
		done
		ok "$tool" --version
		[[ $output == "$tool "*[0-9].[0-9]* ]]
	done
}

@test "usage: an unknown option or a missing argument is status 2" {
	local tool option
	for tool in "${ALL_TOOLS[@]}"; do
		for option in --shiny -Z -o; do
			exits 2 "$tool" "$option" </dev/null
			mentions "$tool: "
			same "$output" ''
		done
	done
}

@test "usage: an unknown option is named as typed, and one dash too few is pointed out" {
	unknown() { exits 2 "${@:2}" </dev/null && same "${stderr%%$'\n'*}" "$2: unknown option $1"; }
	unknown '-sparse; did you mean --sparse?' prof-encode -sparse
	unknown '-llvm=19; did you mean --llvm=19?' prof-encode a - -o -out -llvm=19 b
	unknown '-h; did you mean --help?' prof-merge -h
	unknown -sparse prof-merge -j 1 -sparse
	unknown -CZ prof-top a -CZ -n 1
	unknown --shiny prof-top a --shiny
}

@test "usage: a bad value is status 2" {
	local option
	counted 1 a
	for option in -wa -w0,a -w1.5,a -w-1,a -w18446744073709551616,a -jx -j-1 --damaged=maybe --max-loss=x --max-loss=101; do
		exits 2 prof-merge "$option" a
		mentions 'prof-merge: '
	done
}

# twice FIRST SECOND TOOL ARGUMENT...: it is wrong usage, since both want standard input.
twice() {
	exits 2 "${@:3}" <<<"f func $H1 ir 1"
	mentions "$3: $1 and $2 cannot both be read from standard input"
	prints
}

@test "inputs: standard input is read for one thing only" {
	put "f func $H1 ir 1" >in
	twice --map 'the profile' prof-rename --map -
	twice --resolve 'the profile' prof-rename --resolve - in -
	twice --keep 'the profile' prof-filter --keep -
	twice --drop 'the profile' prof-filter --drop - -w 2,-
	twice --supplement 'the profile' prof-encode --supplement -
	put - >list
	twice --keep 'the profile' prof-filter --keep - -f list
	twice --keep --drop prof-filter --keep - --drop - in
	twice --keep -f prof-filter --keep - -f -
	ok prof-filter --keep - -w 2,in <<<f
	prints "f func $H1 ir 2"
}

@test "usage: an abbreviation that fits several options is not called unknown" {
	exits 2 prof-encode --max=1
	mentions '--max=1 is the start of several options'
}
