#!/usr/bin/env bats
# prof-data's messages advise its own options, and use the words that scripts look for.

load ../helpers

FILES=$INSTR/llvm-22

# Standard error names no option that only the other tools have.
names_own_options() {
	local option
	# shellcheck disable=SC2154 # run sets it
	while read -r option; do
		prof-data merge --help | grep -q -E -e " $option([=,]|\$)" || fail "$option in: $stderr" || return
	done < <(grep -o -E ' --?[a-z][a-z0-9-]*' <<<"$stderr")
}

@test "prof-data: a missing program is asked for by the option that takes it" {
	refuses '*give that with --binary-file*' prof-data merge -o out "$FILES/corr-binary.profraw"
	names_own_options
	refuses '* --profiled-binary*' prof-data merge -o out "$TOP/t/data/memprof/llvm-22/basic.memprofraw"
	names_own_options
}

@test "prof-data: advice on damage, releases and hashes names no foreign option" {
	head -c 300 "$FILES/fe.profraw" >short
	for command in 'merge -o out' show order 'overlap short'; do
		# shellcheck disable=SC2086
		exits 1 prof-data $command short
		names_own_options
	done
	echo 'f func 0x1 fe,raw5 5' >old
	warns 'needs PROF_LLVM=N' prof-data merge -o out old
	put '0x0000000000000123 sample . afdo 5 1' >hashes
	warns '; --binary-file PROGRAM may' prof-data merge --sample --text hashes
}

@test "prof-data: what the user typed is repeated as it was" {
	refuses 'unknown option --damaged=skip' prof-data merge --damaged=skip in
	refuses 'a -b c: No such file*' prof-data merge -o out 'a -b c'
}

@test "prof-data merge: sums that saturate are a counter overflow" {
	put :ir f 1 1 10000000000000000000 >counts
	put f:10000000000000000000:0 ' 1: 10000000000000000000' >samples
	warns 'counter overflow' prof-data merge -o out counts counts
	warns 'counter overflow' prof-data merge -o out --weighted-input=4,counts
	warns 'counter overflow' prof-data merge --sample -o out samples samples
	warns 'counter overflow' prof-data merge --sample -o out --weighted-input=4,samples
}
