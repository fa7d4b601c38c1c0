#!/usr/bin/env bats
# prof-cover --each and --minimize. Expected values are llvm-cov's for the same inputs.

load ../helpers
load ../cover

# Each argument of the program calls one of the functions in its table, with 0 or 1.
setup_file() {
	find_llvm 22 clang || return 0
	cd "$BATS_FILE_TMPDIR" || return
	put 'template <class T> int pick(int x) {' '  if (x)' '    return 1;' '  return 0;' '}' >pick.h
	put '#include "pick.h"' 'int left(int) { return 0; }' 'int right(int) { return 0; }' \
		'int (*table[])(int) = { pick<int>, pick<long>, left, right };' \
		'int main(int, char **v) {' '  while (*++v)' "    table[v[0][0] - 'a'](v[0][1] - '0');" '}' >app.cc
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -o app app.cc
}

# need_app [DIRECTORY]
need_app() {
	need_llvm 22 llvm-cov clang
	APP=${1-$BATS_FILE_TMPDIR}/app
}

# record FILE ARGUMENT...
record() { LLVM_PROFILE_FILE=$1 "$APP" "${@:2}"; }

# llvm_cov COMMAND INPUT...: of their sum, for the programs in $APP and $MORE.
llvm_cov() {
	llvm 22 llvm-profdata merge -o sum.profdata "${@:2}"
	# shellcheck disable=SC2086 # several words
	llvm 22 llvm-cov $1 -instr-profile sum.profdata "$APP" ${MORE:+-object "$MORE"} 2>/dev/null
}

# rows_alone INPUT...: what --each must print.
rows_alone() {
	local input
	for input; do
		llvm_cov 'export -format=lcov' "$input" | rows_of_lcov |
			awk -v input="${input#*=*,}" '$5 != 0 { print $0 "\t" input }'
	done
}

@test "cover --each: every input is judged alone, whatever came before it" {
	need_app
	MORE=$CASES/flow-22/program
	record 1 a0 c0
	record 2 b1 b1
	record 3 d0
	llvm 22 llvm-profdata merge -o indexed 1 3
	cp "$CASES/flow-22/run.profraw" flow
	cat 2 flow >both
	ok prof-cover -b "$APP" -b "$MORE" --each 1 2 3 1 flow 3 indexed both 2
	same "$output" "$(rows_alone 1 2 3 1 flow 3 indexed both 2)"
	ok prof-cover -b "$APP" -b "$MORE" --each 1 -w 7,2
	same "$output" "$(rows_alone 1 --weighted-input=7,2)"
}

@test "cover --each: paths are escaped, and the options that choose rows apply" {
	need_app
	record $'a b\tc' a1
	ok prof-cover -b "$APP" --each --type line -e pick --prefix "$BATS_FILE_TMPDIR=" $'a b\tc'
	prints 'pick.h line '{1,2,3,5}' - 1 a%20b%09c'
}

@test "cover --each: a failure ends the rows with an error line, and damage can be skipped" {
	need_app
	record 1 a0
	record 2 c0
	head -c 200 2 >short
	refuses 'short: *truncated*' prof-cover -b "$APP" --each 1 short 2
	same "$(sed '$d' <<<"$output")" "$(rows_alone 1)"
	[[ ${output##*$'\n'} == -$'\t'error$'\t'* ]]
	exits 1 prof-cover -b "$APP" --each -o rows 1 short 2
	[ ! -e rows ]
	loses 'short: *skipped' '2 0 1 0' prof-cover -b "$APP" --each --damaged skip 1 short 2
	same "$output" "$(rows_alone 1 2)"
	exits 1 prof-cover -b "$APP" --each --damaged skip --max-loss 10 1 short 2
	[[ ${output##*$'\n'} == -$'\t'error$'\t'*max-loss* ]]
}

@test "cover --each: messages name the input" {
	need_app
	record 1 a0
	put stranger 1 1 1 >foreign
	put main 1 1 1 >stale
	warns 'foreign: no function *stranger*' prof-cover -b "$APP" --each foreign 1
	same "$output" "$(rows_alone 1)"
	warns 'stale: left out 1 function *main' prof-cover -b "$APP" --each stale 1
	same "$output" "$(rows_alone 1)"
	exits 1 prof-cover -b "$APP" --each foreign
	mentions 'no input has counters of the programs'
}

@test "cover --minimize: the subset has the report of all inputs" {
	need_app
	record 1 a0
	record 2 b1 # with 1, it covers every line of the template, but in no one instantiation
	record 3 a1
	record 4 c0
	record 5 c0 d0
	ok prof-cover -b "$APP" --minimize 1 2 3 4 5
	prints 1 3 5
	same "$(llvm_cov report 1 3 5)" "$(llvm_cov report 1 2 3 4 5)"
	[ "$(llvm_cov report 1 2 5)" != "$(llvm_cov report 1 2 3 4 5)" ]
	ok prof-cover -b "$APP" --minimize -x pick 1 2 3 4 5
	prints 5
	put '--- a/pick.h' '+++ b/pick.h' '@@ -3 +3 @@' '-' '+' >change
	ok prof-cover -b "$APP" --minimize --prefix "$BATS_FILE_TMPDIR=" --changed change 1 2 3 4 5
	prints 2
	notes 'cover nothing' prof-cover -b "$APP" --minimize -e pick 4 5
	prints
}

@test "cover --minimize: any instantiation will do if it is covered as well as the best" {
	need_app
	record 1 a0 a1
	record 2 b0 b1 c0
	ok prof-cover -b "$APP" --minimize 1 2
	prints 2
	same "$(llvm_cov report 2)" "$(llvm_cov report 1 2)"
}

@test "cover --minimize: counts that cancel out in the sum do so in the subset" {
	need_app
	record run a0
	hash=$(printf %u "$(prof-decode run | awk '$1 == "_Z4pickIiEii" { print $3 }')")
	put _Z4pickIiEii "$hash" 2 1 2 >negative
	put _Z4pickIiEii "$hash" 2 2 1 >positive
	put _Z4pickIiEii "$hash" 2 0 0 >idle
	ok prof-cover -b "$APP" --minimize negative idle positive
	prints negative positive
	[ "$(llvm_cov report negative)" != "$(llvm_cov report negative idle positive)" ]
}

@test "cover --minimize: MC/DC is kept, also where a condition takes two inputs" {
	need_app .
	put 'int f(int a, int b, int c) { return (a || b) && c; }' \
		'int main(int n, char **v) { while (*++v) f(v[0][0] & 1, v[0][1] & 1, v[0][2] & 1); }' >mcdc.c
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -o app mcdc.c
	record 1 000 100 011 # every branch
	record 2 000
	record 3 101 # with 1, it shows that `a` decides
	record 4 000 100 011 101
	ok prof-cover -b app --minimize 1 2 3
	prints 1 3
	same "$(llvm_cov 'report -show-mcdc-summary' 1 3)" "$(llvm_cov 'report -show-mcdc-summary' 1 2 3)"
	[ "$(llvm_cov 'report -show-mcdc-summary' 1)" != "$(llvm_cov 'report -show-mcdc-summary' 1 3)" ]
	ok prof-cover -b app --minimize 1 2 3 4
	prints 4
	put '--- a/mcdc.c' '+++ b/mcdc.c' '@@ -2 +2 @@' '-' '+' >change
	ok prof-cover -b app --minimize --changed change 1 2 3
	prints 1
}

@test "cover --minimize: the list reads back, and warnings come once" {
	need_app
	record '#1' c0
	record 2 d0
	record $'x\ny' a0
	: >empty
	loses 'empty: empty' '2 1 0 0' prof-cover -b "$APP" --minimize -o list '#1' empty -w 3,2
	same "$(sort list)" "$(put './#1' 3,2)"
	same "$(prof-cover -b "$APP" -f list)" "$(prof-cover -b "$APP" '#1' -w 3,2)"
	refuses '*needs --null' prof-cover -b "$APP" --minimize 2 $'x\ny'
	prints
	prof-cover -b "$APP" --minimize --null 2 $'x\ny' | cmp - <(printf '2\0x\ny\0')
	refuses '<stdin>: *not streams' prof-cover -b "$APP" --minimize <./2
}

@test "cover: --each and --minimize refuse options that they would ignore" {
	local options
	for options in '--each --minimize' --{each,minimize}' '{--format=lcov,--format=report,--mismatched} \
		'--each --min-lines=1' '--minimize --type=line'; do
		# shellcheck disable=SC2086 # two words
		exits 2 cover flow-22 $options
		mentions "${options%% *}"
	done
}
