#!/usr/bin/env bats
# prof-cover: its formats, paths, gates and messages. Expected values are llvm-cov's.

load ../helpers
load ../cover

paths() { cut -f 1 <<<"$output" | uniq | paste -s -d ' ' -; }

# shown VARIABLES OPTIONS: the report of flow-22 on a terminal, in $output.
shown() { on_terminal "$1 prof-cover --format report ${FLOW[*]@Q} ${2-}"; }

@test "cover: lcov and the report are llvm-cov's" {
	local name
	for name in flow-22 odd-22 byte-22 correlate-22; do
		cover "$name" --strict --format lcov | cmp - "$CASES/$name/expected.lcov"
		cover "$name" --strict --format report | cmp - "$CASES/$name/expected.report"
	done
	cover mcdc-22 --format report --mcdc | cmp - "$CASES/mcdc-22/expected.report"
	ok cover shlib-22 -b "$CASES/shlib-22/library" --format report
	same "$output" "$(<"$CASES/shlib-22/expected.report")"
}

@test "cover: the report drops the dots that rustc leaves in paths, as llvm-cov does" {
	ok cover flow-22 --format report --prefix /src/part=/src/part/x/..
	same "$output" "$(cat "$CASES/flow-22/expected.report")"
}

@test "cover: rows say what lcov says, by path, type and line" {
	ok cover flow-22
	same "$output" "$(rows_of_lcov <"$CASES/flow-22/expected.lcov")"
	ok cover flow-22 --type func,line -e other
	same "$output" "$(rows_of_lcov <"$CASES/flow-22/expected.lcov" | awk '/^.src.part/ && $2 != "branch"')"
}

@test "cover: region and branch rows have llvm-cov's whole counts" {
	need python3
	need_llvm 22 llvm-cov
	llvm 22 llvm-profdata merge -o odd.profdata "$CASES/odd-22/run.profraw"
	llvm 22 llvm-cov export -instr-profile odd.profdata "$CASES/odd-22/program" >odd.json
	# Its JSON stops counts at 2^63-1.
	python3 -c '
import json
for f in json.load(open("odd.json"))["data"][0]["functions"]:
    for r in f["regions"]:
        if r[7] == 0:
            print("%d %d-%d:%d %d" % tuple(r[:5]))
    for b in f["branches"]:
        print("%d %d\n%d %d" % (b[0], b[4], b[0], b[5]))' | sort >want
	cover odd-22 --type region,branch |
		awk '{ print $3, ($2 == "region" ? $4 " " : "") (length($5) > 19 ? "9223372036854775807" : $5) }' | sort | diff want -
	[ -n "$(awk 'NF == 2 && $2 > 2 ^ 32' want)" ]
}

@test "cover: mcdc rows tell which conditions are covered" {
	ok cover mcdc-22 --type mcdc
	grep -v -q -E $'^/src/logic.c\tmcdc\t[0-9]+\t[0-9]+/[1-9]\t[01]$' <<<"$output" && fail "$output"
	# The report leaves out the decision in the macro on line 1.
	same "$(awk '$3 > 1 { missed += !$5; n++ } END { print n, missed }' <<<"$output")" \
		"$(awk '$1 == "TOTAL" { print $14, $15 }' "$CASES/mcdc-22/expected.report")"
}

@test "cover: mcdc rows count conditions from the left, also of decisions in one macro argument" {
	need_llvm 22 clang
	put '#define RUN(code) code' 'int main(int n, char **v) {' '  int b = n == 2, g = 0;' \
		'  if (n > 1 && b && n < 5) g++;' '  RUN(if (n > 1 && b && n < 5) g++; if (n > 5 || b) g++;)' '}' >app.c
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -o app app.c
	export LLVM_PROFILE_FILE=runs/%p
	./app
	./app 2
	./app 2 3
	# n < 5 and n > 5 never vary. llvm-cov show -show-mcdc agrees.
	ok prof-cover -b app --type mcdc --prefix "$PWD=" runs
	prints 'app.c mcdc 1 19/1 1' 'app.c mcdc 1 19/2 2' 'app.c mcdc 1 19/3 0' \
		'app.c mcdc 4 7/1 1' 'app.c mcdc 4 7/2 1' 'app.c mcdc 4 7/3 0'
}

@test "cover: -e and -x choose among the moved paths" {
	ok cover flow-22 -e '\.c$' -e util -x part/
	same "$(paths)" '/src/flow.c /src/inc/util.h'
	ok cover flow-22 --prefix /src/= -e ^inc/ -x def
	same "$(paths)" 'inc/macros.h inc/util.h'
	ok cover flow-22 -x '\.h$|def' --format report
	same "$(total)" '127 21 83.46% 11 3 72.73% 91 18 80.22% 82 16 80.49%'
	notes '-x vendor matches no path*' prof-cover "${FLOW[@]}" -x vendor
}

@test "cover: --prefix moves whole components, the longest first, and sorts again" {
	ok cover flow-22 --prefix /src/part=/a/ --prefix /src=z --prefix $'/src/inc=b c\t' -x def
	same "$(paths)" '/a/other.c b%20c%09/macros.h b%20c%09/util.h z/flow.c'
	notes '--prefix /sr=/x moves no path*' prof-cover "${FLOW[@]}" --prefix /sr=/x --format lcov
	same "$output" "$(<"$CASES/flow-22/expected.lcov")"
	ok cover flow-22 --prefix /src= --format lcov
	same "$output" "$(sed 's|^SF:/src/|SF:|' "$CASES/flow-22/expected.lcov")"
}

@test "cover: two builds that --prefix brings together count as one" {
	need_llvm 22 clang
	local build
	put 'static int odd(int n) {' '  return n % 2;' '}' >odd.h
	for build in one two; do
		put '#include "odd.h"' "int main(void) { return odd(2); }" >$build.c
		llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=/$build -o $build $build.c
		LLVM_PROFILE_FILE=$build.profraw ./$build
	done
	notes '/one/odd.h and /two/odd.h both become odd.h*' prof-cover -b one -b two --prefix /one= --prefix /two= \
		-e odd --type line ./*.profraw
	prints 'odd.h line 1 - 2' 'odd.h line 2 - 2' 'odd.h line 3 - 2'
}

@test "cover: gates judge the unrounded total, after the output" {
	# 82 of 103 lines are 79.6116%, 73 of 90 branches 81.11%, 11 of 15 functions 73.33%.
	ok cover flow-22 --min-lines 79.611 --min-branches 81.1% --min-functions 1100/15
	refuses '82 of 103 lines are covered (79.61%); 79.612% requires 83' \
		prof-cover "${FLOW[@]}" --min-lines 79.612 --format lcov -o out
	cmp out "$CASES/flow-22/expected.lcov"
	exits 1 cover flow-22 --min-branches 82 --min-functions 74 --type line
	mentions '73 of 90 branches' '11 of 15 functions'
	same "$output" "$(cover flow-22 --type line)"
	ok cover flow-22 -e macros --min-lines 100
}

@test "cover: a gate with nothing to judge fails" {
	refuses 'no source file is left to judge' prof-cover "${FLOW[@]}" -x . --min-lines 1
	exits 1 prof-cover "${FLOW[@]}" -x . --min-lines 1 --changed /dev/null
	mentions 'prof-cover: no source file is left to judge'
	refuses '*no branches to judge' prof-cover "${FLOW[@]}" -e def --min-branches 1
}

@test "cover: mismatched functions are named" {
	local stale=(prof-cover -b "$CASES/stale-22/program" stale.lines)
	prof-decode "$CASES/stale-22/run.profraw" | awk '$2 == "func"' >stale.lines
	warns '5 functions*: changed, long_a, long_b, long_c, stale.c:had_branches' "${stale[@]}" --format lcov
	same "$output" "$(<"$CASES/stale-22/expected.lcov")"
	ok "${stale[@]}" --mismatched
	prints '/src/stale.c mismatch '{'5 - - changed','24 - - long_a','25 - - long_b','26 - - long_c','37 - - stale.c:had_branches'}
	exits 1 "${stale[@]}" --strict
	same "$output" ''
	prof-decode "$CASES/flow-22/run.profraw" | awk '$2 == "func" { $3 = substr($3, 1, 10) "12345678"; print }' >other.lines
	warns ' more, which --mismatched lists' prof-cover -b "$CASES/flow-22/program" other.lines
}

@test "cover: byte coverage mixes with counts" {
	warns 'single-byte coverage*' prof-cover -b "$CASES"/{byte-22/program,byte-22/run.profraw} \
		-b "$CASES"/{odd-22/program,odd-22/run.profraw}
	same "$(grep -v odd.c <<<"$output")" "$(rows_of_lcov <"$CASES/byte-22/expected.lcov")"
	same "$(grep odd.c <<<"$output")" "$(cover odd-22)"
}

@test "cover: the wrong program or profile is refused" {
	local program=$CASES/flow-22/program
	refuses '*basic.exe: *coverage mapping*' prof-cover -b "$DATA/memprof/llvm-22/basic.exe" "${FLOW[2]}"
	refuses 'absent: No such file*' prof-cover -b absent "${FLOW[2]}"
	put "stranger func $H1 fe 1" >in
	refuses 'no function of the profile, such as stranger, is in the programs*' prof-cover -b "$program" -o out in
	refuses 'a sample profile has no source coverage*' prof-cover -b "$program" -o out "$DATA/sample/llvm-22/cs.extbinary.prof"
	[ ! -e out ]
	refuses '/dev/full: No space left*' prof-cover "${FLOW[@]}" -o /dev/full
}

@test "cover: wrong usage is status 2" {
	local options
	exits 2 prof-cover "${FLOW[2]}"
	mentions 'expected -b PROGRAM'
	for options in --type=lines '--type=line,' --format=html --mcdc '--format=lcov --type=line' --prefix=/src \
		--min-lines=101 '-e(' '--mismatched --format=lcov' '--changed=a --changed=b'; do
		# shellcheck disable=SC2086 # words
		exits 2 cover flow-22 $options
	done
}

@test "cover: on a terminal the report fits, and has colour and bars" {
	shown 'COLUMNS=80 NO_COLOR=1'
	[[ $output != *$'\033'* ]]
	same "$(total)" '84.29% 73.33% 79.61% ######## 81.11%'
	shown 'COLUMNS=80 NO_COLOR=1' '--mcdc --prefix /src/inc=/src/a/very/long/way/down'
	[[ $output == *'...'*'/util.h '* && -z $(awk 'length > 80' <<<"$output") ]]
	need_no_emulator "the C library cannot load this machine's locales"
	shown 'COLUMNS=120 LC_ALL=C.UTF-8'
	[[ $output == *$'\033[31m     79.61%\033[0m  82/103 \033[36m███████▉'* ]]
}

@test "cover: genhtml takes the lcov" {
	need genhtml
	need_llvm 22 clang
	put 'int main(int argc, char **argv) {' '  if (argc > 1)' '    return 1;' '  return 0;' '}' >app.c
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -o app app.c
	./app
	prof-cover -b app --format lcov -o app.lcov default.profraw
	exits 0 genhtml --branch-coverage -o html app.lcov
	[[ $output == *'(4 of 5 lines)'*'(1 of 1 function'*'(1 of 2 branches)'* && -s html/index.html ]]
}
