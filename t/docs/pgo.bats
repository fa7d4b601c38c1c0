#!/usr/bin/env bats
# share/doc/pgo.md: its commands print what the page shows, and clang agrees. git.bats has the merges.
# shellcheck disable=SC2154 # find_llvm sets $llvm_tool

load ../helpers
load guide

export PAGE=$TOP/share/doc/pgo.md

setup_project() {
	need git
	need_llvm 22 llvm-profdata clang
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	mkdir path
	printf '#!/bin/sh\nexec "%s" "$@"\n' "$llvm_tool" >path/clang
	chmod +x path/clang
	PATH=$PWD/path:$TOP/share/git:$PATH
	git init -q -b main
	cp "$TOP"/share/examples/pgo/*.[ch] .
}

# step HEADING: it prints what is shown there.
step() { follow "$1" >got && same "$(<got)" "$(part shown "$1")"; }

# counts_of FUNCTION: the sum of its counters, by LLVM.
counts_of() {
	llvm 22 llvm-profdata show --counts --function="$1" tally.profdata |
		awk -F '[][, ]+' '/Block counts/ { for (i = 4; i < NF; i++) sum += $i } END { printf "%.0f", sum }'
}

compiles() { clang -O2 -Werror -fprofile-use=tally.profdata -S -emit-llvm main.c tally.c; }

@test "PGO guide: it runs from top to bottom, and clang loses and regains the counts as it says" {
	local kept lost
	setup_project
	step 'Build and train'
	step 'Mix workloads'
	kept=$(counts_of main) lost=$(counts_of tally_byte)
	same $(((kept + lost + 500) / 1000)) 4000000
	step 'Train again after inlining'
	llvm 22 llvm-profdata show --showcs both.profdata | grep -q -x 'Total functions: 2'
	step 'Check the profile in'
	git diff --cached | grep -q '^+tally_byte.func'
	compiles

	step 'Catch a stale profile in CI'
	same "$(head -n 1 fit)" "$(awk "BEGIN { printf \"applies\t%.3f%%\", 100 * $kept / ($kept + $lost) }")"
	run ! compiles
	[[ $output == *'(hash mismatch) tally_byte '* ]]
	step 'Repair it'
	compiles
	grep -q '^define .*@tally_byte(.*!prof' tally.ll
	same "$(counts_of main)" "$kept"
	same "$(grep -c '^## ' "$PAGE")" 6
}
