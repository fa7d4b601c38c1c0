#!/usr/bin/env bats
# Large raw files are mapped, and may shrink while they are read.

load ../helpers
load ../collect

# shrinking COMMAND...: cut the file "big" as soon as the command has mapped it.
shrinking() {
	local i
	doubled 12 "$RUN" >big
	: >trace
	# shellcheck disable=SC2016 # the inner shell expands them
	traced -P "$(pwd -P)/big" -e trace=mmap -e inject=mmap:signal=STOP:when=1 \
		sh -c 'echo $$ >pid && exec "$@"' sh "$@" &
	for ((i = 0; i < 600; i++)); do
		grep -q 'stopped by SIGSTOP' trace && break
		sleep 0.1
	done
	dd if=/dev/null of=big bs=1000 seek=100 2>/dev/null
	kill -CONT "$(<pid)"
	wait $!
}

@test "shrinking: a raw file that shrinks ends the run with a message" {
	need_strace
	exits 1 shrinking prof-merge -j 1 -o out big "$RUN"
	mentions 'big: truncated: it shrank'
	[ ! -e out ]
}

@test "shrinking: when skipping or salvaging, it adds nothing" {
	local policy
	need_strace
	for policy in skip salvage; do
		exits 0 shrinking prof-merge -j 1 --damaged=$policy big "$RUN"
		mentions 'big: truncated: it shrank'
		includes "work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 1000 143 1 0"
	done
}

@test "shrinking: prof-check calls it damaged, and goes on" {
	need_strace
	exits 1 shrinking prof-check -j 1 big "$RUN"
	same "$(cut -f 7 <<<"$output" | xargs)" 'damaged sound'
}

@test "shrinking: one that is cut after it was checked is still read whole" {
	doubled 12 "$RUN" >big
	prof-decode --damaged=skip -j 1 big 2>errors | {
		dd bs=1 count=1 2>/dev/null
		: >big
		cat
	} >got
	[ ! -s errors ]
	same "$(grep -c '^work.func' got)" 4096
}
