#!/usr/bin/env bats
# Large raw files are mapped, and may shrink while they are read.

load ../helpers
load ../collect

# cut_at CALLS STRACE-ARGUMENT... -- COMMAND...: cut the file "big" at the first of these system calls.
cut_at() {
	local i options=(-e "trace=$1" -e "inject=$1:signal=STOP:when=1")
	for ((i = 2; i <= $#; i++)); do
		[ "${!i}" != -- ] || break
		options+=("${!i}")
	done
	shift "$i"
	: >trace
	# shellcheck disable=SC2016 # the inner shell expands them
	traced "${options[@]}" sh -c 'echo $$ >pid && exec "$@"' sh "$@" &
	for ((i = 0; i < 600; i++)); do
		grep -q 'stopped by SIGSTOP' trace && break
		sleep 0.1
	done
	dd if=/dev/null of=big bs=1000 seek=100 2>/dev/null
	kill -CONT "$(<pid)"
	wait $!
}

# shrinking COMMAND...: cut the file "big" as soon as the command has mapped it.
shrinking() {
	doubled 12 "$RUN" >big
	cut_at '/^mmap' -P "$(pwd -P)/big" -- "$@"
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

@test "shrinking: the next run of the same binary keeps the names of its vtables" {
	local run=$DATA/instr/llvm-22/vtable.profraw names=752 # where its names start
	need_strace
	[ -z "${TSAN_OPTIONS-}" ] || skip 'the sanitizer starts a thread of its own'
	# With a mebibyte of padding before them, a thread is started to help with the names.
	{ head -c $names "$run" && head -c 1048576 /dev/zero && tail -c +$((names + 1)) "$run"; } >big
	poke big 74 '\020'
	cp big next
	exits 0 cut_at '/^clone' -- prof-decode -j 2 --damaged=skip big next
	mentions 'big: truncated: it shrank'
	same "$output" "$(prof-decode "$run")"
}

@test "shrinking: one that is cut after it was checked is still read whole" {
	doubled 12 "$RUN" >big
	ok meanwhile ': >big' --damaged=skip big
	same "$(grep -c '^work.func' got)" 4096
}
