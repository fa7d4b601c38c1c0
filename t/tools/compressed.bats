#!/usr/bin/env bats
# Compressed inputs, which are read through the system's programs.
# shellcheck disable=SC2154 # `run` sets $stderr

load ../helpers

PROGRAMS=(gzip xz zstd bzip2 lz4)

@test "compressed: each program, as a file, in a directory, piped and redirected at an offset" {
	need "${PROGRAMS[@]}"
	local program want
	want=$(prof-decode "$RUN")
	mkdir runs
	for program in "${PROGRAMS[@]}"; do
		"$program" -c <"$RUN" | tee ./-f >"runs/$program.profraw"
		same "$(prof-decode -- -f)" "$want"
		same "$(prof-decode < <(cat ./-f))" "$want"
		cat - ./-f <<<skip >shifted
		same "$({ read -r && prof-decode; } <shifted)" "$want"
	done
	same "$(prof-merge runs)" "$(prof-merge -w 5,"$RUN")"
}

@test "compressed: every tool and kind of format gives what it gives for the plain file" {
	need gzip
	local tool file
	gzip -c "$DATA/sample/llvm-22/cs.extbinary.prof" >in.gz
	for tool in "${ALL_TOOLS[@]}"; do
		command_for "$tool"
		"${cmd[@]}" <in.gz >got
		gzip -dc in.gz | "${cmd[@]}" | cmp - got
	done
	prof-encode -o indexed "$RUN"
	prof-decode "$RUN" >lines
	for file in "$RUN" indexed lines "$INSTR/llvm-22/ir.proftext"; do
		gzip -c "$file" >in.gz
		ok prof-data show --all-functions in.gz
		same "$output" "$(prof-data show --all-functions "$file")"
		ok prof-diff in.gz "$file"
		prints 'similarity 100.000%'
	done
}

@test "compressed: an indexed file that is far larger than a pipe" {
	need lz4
	awk 'BEGIN { for (i = 1; i <= 30000; i++) print "f" i, "func 0x1 ir", i }' | prof-encode -o big
	lz4 -c <big >big.lz4
	[ "$(wc -c <big.lz4)" -gt 300000 ]
	same "$(prof-merge big.lz4 big big.lz4 | awk '{ sum += $5 } END { print sum }')" $((3 * 30000 * 30001 / 2))
}

@test "compressed: joined members, skippable frames, layers and empty content" {
	need "${PROGRAMS[@]}"
	local program
	for program in "${PROGRAMS[@]}"; do
		put 'f func 0x1 ir 3' | "$program" -c >"$program.in"
		ok prof-merge <(cat "$program.in" "$program.in")
		prints "f func $H1 ir 6"
		"$program" -c </dev/null >none
		loses 'none: empty' '1 1 0 0' prof-merge none "$program.in"
	done
	for program in zstd lz4; do
		ok prof-merge <(printf 'P*M\030\2\0\0\0hi' && cat "$program.in")
		prints "f func $H1 ir 3"
	done
	zstd -c --long=28 <gzip.in | bzip2 | lz4 -lc >four
	ok prof-merge four
	prints "f func $H1 ir 3"
	gzip <four >five
	refuses 'five: compressed more than 4 times over' prof-merge five
}

@test "compressed: a cut file or one with a tail is damaged, and gives nothing" {
	need "${PROGRAMS[@]}"
	local program
	put 'g func 0x1 ir 1' >good
	for program in "${PROGRAMS[@]}"; do
		put 'f func 0x1 ir 3' | "$program" -c >whole
		bytes whole 0 $(($(wc -c <whole) - 6)) >short
		refuses "short: *$program failed: *" prof-decode short
		[[ $output != *func* ]]
		cat whole good >tailed
		refuses "tailed: *$program*" prof-merge tailed
		loses short '1 0 1 0' prof-merge --damaged=skip short good
		prints "g func $H1 ir 1"
		loses short '1 0 0 1' prof-merge --damaged=salvage short good
		prints "g func $H1 ir 1"
	done
}

@test "compressed: a missing program is named, and is never skipped" {
	need xz
	need_no_emulator 'posix_spawn does not report a missing program'
	xz -c <"$RUN" >in
	exits 1 env PATH=/nonexistent "$(command -v prof-merge)" --damaged=skip in "$RUN"
	says 'prof-merge: in: compressed with xz, which is not on PATH'
}

@test "compressed: options in the environment, an ignored SIGCHLD and few descriptors do no harm" {
	need "${PROGRAMS[@]}"
	local program i
	mkdir runs
	for program in "${PROGRAMS[@]}"; do
		put 'f func 0x1 ir 1' | "$program" -c >one
		for i in {1..12}; do cp one "runs/$program$i"; done
	done
	GZIP=--bad XZ_OPT=--bad XZ_DEFAULTS=--bad BZIP=--bad BZIP2=--bad \
		ok bash -c 'trap "" CHLD && ulimit -n 48 && exec prof-merge -j 32 runs'
	prints "f func $H1 ir 60"
}

@test "compressed: past 1 GiB, more than 1000-fold growth is refused" {
	need zstd
	head -c 17000000 /dev/zero | zstd -c >part
	doubled 6 part >zeros
	refuses 'zeros: decompresses to more than 1 GiB and 1000 times its size; *' prof-merge zeros
}
