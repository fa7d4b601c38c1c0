#!/usr/bin/env bats
# Output is all or nothing, wherever it goes and however the run ends.

load ../helpers

# many N [COLUMNS]: a line for each of N functions. Long names make a large file of few records.
many() {
	awk -v n="$1" -v rest="${2:-sample . afdo 5 1}" 'BEGIN {
		while (length(name) < 1000)
			name = name "long_name_"
		while (n-- > 0)
			print name n, rest
	}'
}

old_output() {
	mkdir dir
	put precious >dir/out
}

output_is_intact() { same "$(ls -A dir) $(cat dir/out)" 'out precious'; }

# interrupt SIGNAL COMMAND...: signal it while it waits for more input, leaving $status.
# Under timeout it does not inherit an ignored SIGINT.
interrupt() {
	rm -f feed
	mkfifo feed
	# Opening the pipe waits for the tool, which has opened its output by then.
	# shellcheck disable=SC2016
	timeout 60 sh -c 'exec >feed; cat in; kill -s "$1" "$(cat pid)"' sh "$1" 3>&- &
	local feeder=$!
	# shellcheck disable=SC2016
	run timeout 60 sh -c 'echo $$ >pid; exec "$@"' sh "${@:2}" feed
	wait "$feeder"
}

# shrinks FILE: decode it, and empty it once the first output has come.
shrinks() { meanwhile ": >$1" "$1"; }

@test "output: a full disk fails the run, with one message" {
	[ -c /dev/full ] || skip "there is no /dev/full"
	local tool
	many 3 >in
	for tool in "${ALL_TOOLS[@]}"; do
		command_for "$tool"
		exits 1 sh -c '"$@" >/dev/full' sh "${cmd[@]}" in
		says "$tool: <stdout>: No space left*"
		refuses '/dev/full: No space left*' "${cmd[@]}" -o /dev/full in
	done
}

@test "output: a limit on file size leaves the old file, and no other" {
	local tool inputs=(in{,,,,,,,,,}{,,,,,,,,,})
	old_output
	many 9 >in
	for tool in "${ALL_TOOLS[@]}"; do
		command_for "$tool"
		exits 1 sh -c 'ulimit -f 2; exec "$@"' sh "${cmd[@]}" -o dir/out "${inputs[@]}"
		says "$tool: dir/out: File too large"
		output_is_intact
	done
}

@test "output: SIGINT, SIGTERM and SIGHUP leave the old file, and no other" {
	need timeout
	local tool signal
	old_output
	many 300 >in
	for tool in "${ALL_TOOLS[@]}"; do
		command_for "$tool"
		for signal in INT TERM HUP; do
			interrupt "$signal" "${cmd[@]}" -o dir/out
			same "$status $output" "$((128 + $(kill -l "$signal"))) "
			output_is_intact
		done
	done
}

@test "output: SIGKILL leaves the old file, and a temporary one that later runs pass over" {
	need timeout
	mkdir dir
	put 'f sample . afdo 7 1' >dir/out
	many 2000 >in
	interrupt KILL prof-decode -o dir/out
	same "$status" 137
	[ -n "$(find dir -name '.profpipe-*' -size +1)" ]
	ok prof-merge dir
	prints 'f sample . afdo 7 1'
}

@test "output: a file that is replaced keeps its mode, whatever the umask" {
	local mode
	umask 077
	for mode in 600 664 755; do
		put old >out
		chmod "$mode" out
		ok prof-encode -o out "$RUN"
		same "$(find out -perm "$mode" -size +1)" out
	done
}

@test "output: symbolic links stay, and the file they lead to is replaced or made" {
	old_output
	mkdir links
	ln -s ../dir/out links/near
	ln -s links/near far
	refuses '*' prof-merge -o far "$TROUBLE/zero-tail.profraw"
	output_is_intact
	ok prof-merge -o far <<<'f func 0x1 ir 1'
	ln -s ../dir/new links/dangling
	ok prof-merge -o links/dangling far far
	same "$(find far links dir -type l | sort | xargs)" 'far links/dangling links/near'
	ok cat dir/*
	prints "f func $H1 ir 2" "f func $H1 ir 1"
}

@test "output: a loop of links, or a directory, is refused" {
	ln -s loop loop
	mkdir dir
	refuses 'loop: *' prof-merge -o loop "$RUN"
	refuses 'dir: *directory' prof-merge -o dir "$RUN"
	[[ -L loop && -d dir ]]
}

@test "output: /dev/stdout and - are the descriptor, in a pipe and after other text in a file" {
	local name
	for name in /dev/stdout -; do
		prof-encode -o "$name" "$INSTR/llvm-22/fe.profraw" | cmp - "$INSTR/llvm-22/fe.profdata"
		put before >log
		prof-merge -o "$name" <<<'f func 0x1 ir 1' >>log
		ok cat log
		prints before "f func $H1 ir 1"
	done
}

@test "output: a failure reaches the reader of a named pipe" {
	need timeout
	mkfifo pipe
	timeout 60 prof-decode -o pipe "$RUN" absent 2>/dev/null 3>&- &
	local writer=$! failed=0
	exits 1 timeout 60 prof-encode -o out pipe
	says 'prof-encode: pipe:*absent*'
	wait "$writer" || failed=$?
	same "$failed" 1
	[[ -p pipe && ! -e out ]]
}

@test "output: a closed pipe ends a tool quietly, even if SIGPIPE is ignored" {
	local tool action
	many 3000 >in
	# prof-check needs many inputs to fill a pipe, and long names.
	put 'f sample . afdo 1 1' >small
	awk 'BEGIN { while (length(path) < 1000) path = path "./"; while (n++ < 3000) print path "small" }' >list
	for tool in "${ALL_TOOLS[@]}"; do
		command_for "$tool"
		[ "$tool" = prof-check ] && cmd+=(-f list)
		for action in - ''; do
			# shellcheck disable=SC2016
			ok sh -c 'trap "$0" PIPE; { "$@" in; echo $? >status; } | true' "$action" "${cmd[@]}"
			[[ $(cat status) == 1 || $(cat status) == 141 ]]
		done
	done
}

@test "output: a failure in the middle of a pipe stops make, which tries again" {
	need make
	unset MAKEFLAGS MAKELEVEL
	mkdir runs
	cp "$RUN" "$TROUBLE/cut-in-names.profraw" runs
	put 'app.profdata:' $'\tprof-decode runs | awk \'$$2 != "memop"\' | prof-merge | prof-encode -o $@' >Makefile
	run ! make
	[ ! -e app.profdata ]
	rm runs/cut-in-names.profraw
	exits 0 make
	ok prof-decode app.profdata
	includes 'work icall 0x09e174bb72cbcdef 0 900 src/app/main.c;op_add'
}

@test "output: under sh, a pipe that was cut or that carried nothing leaves the old file" {
	old_output
	cp "$RUN" run
	exits 1 sh -c 'prof-decode run | head -c 200 | prof-encode -o dir/out'
	mentions truncated
	exits 1 sh -c 'prof-decode --shiny run | prof-merge | prof-encode -o dir/out'
	exits 1 sh -c 'prof-merge --strict run /dev/null | prof-filter -x main | prof-encode -o dir/out'
	output_is_intact
}

@test "output: a mapped raw or indexed input that shrinks gives a message, and an error line" {
	local file
	doubled 14 "$RUN" >raw
	many 9000 'func 0x1 ir 1' | prof-encode -o indexed
	for file in raw indexed; do
		[ "$(wc -c <"$file")" -ge $((8 << 20)) ]
		exits 1 shrinks "$file"
		says "prof-decode: $file: *shr[ai]nk*"
		exits 1 prof-merge -o out got
		mentions 'an earlier tool failed'
	done
}

@test "output: lines that shrink are damaged, and a sample profile has been read by then" {
	many 9000 >in
	prof-encode -o sample in
	[ "$(wc -c <sample)" -ge $((8 << 20)) ]
	ok shrinks sample
	same "$(grep -c . got)" 9000
	exits 1 shrinks in
	says 'prof-decode: in: *shr[ai]nk*'
}

@test "output: any descriptor under /dev/fd is written where it stands" {
	put old >log
	prof-decode -o /dev/fd/7 <<<"f func $H1 ir 1" 7>>log
	prof-decode -o /dev/fd/2 <<<"f func $H1 ir 2" 2>>log
	ok cat log
	prints old "f func $H1 ir 1" "f func $H1 ir 2"
	refuses '/dev/fd/77: Bad file descriptor' prof-decode -o /dev/fd/77 "$RUN"
}

@test "output: a report never replaces its profile, however that is spelled" {
	cp "$RUN" run
	refuses 'run: the report would replace the profile' prof-data show run -o ./run
	cmp "$RUN" run
}
