#!/usr/bin/env bats
# Descriptors, files and directories in the states that other programs leave them in.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own arguments; command_for sets cmd

load ../helpers

# functions N: lines of about 1 kB each.
functions() { awk -v n="$1" 'BEGIN { while (n-- > 0) printf "f%01000d func 0x1 ir 1\n", n }'; }

# nonblocking FD COMMAND...
nonblocking() {
	python3 -c 'import os, sys
os.set_blocking(int(sys.argv[1]), False)
os.execvp(sys.argv[2], sys.argv[2:])' "$@"
}

# set_acl PATH default|access: all for the owner and user 1234, reading for the group.
set_acl() {
	python3 -c 'import os, struct, sys
entries = (1, 7, -1, 2, 7, 1234, 4, 4, -1, 16, 7, -1, 32, 0, -1)
os.setxattr(sys.argv[1], "system.posix_acl_" + sys.argv[2], struct.pack("<I" + "HHi" * 5, 2, *entries))' "$@"
}

acl_of() { python3 -c 'import os, sys; print([os.getxattr(sys.argv[1], n) for n in os.listxattr(sys.argv[1]) if "acl" in n])' "$1"; }

@test "system: no file takes the place of a closed descriptor" {
	: >empty
	prof-encode -o want "$RUN"
	prof-encode -o out empty "$RUN" 2>&-
	cmp out want
	prof-data merge -o out empty "$RUN" <&- >&- 2>&-
	prof-diff --min-similarity 100 out want
}

@test "system: a closed input or output is an error, not an empty one" {
	local name
	for name in - /dev/stdin /dev/fd/0; do
		exits 1 sh -c 'prof-merge -o out "$1" <&-' sh "$name"
		says 'prof-merge: *: Bad file descriptor'
	done
	exits 1 sh -c 'prof-filter -x . "$1" >&-' sh "$RUN"
	says 'prof-filter: <stdout>: Bad file descriptor'
	[ ! -e out ]
}

@test "system: non-blocking input, output and standard error are waited for" {
	need python3
	functions 3000 >in
	prof-decode in >want
	{ sleep 0.5 && cat in; } | nonblocking 0 prof-decode | cmp - want
	nonblocking 1 prof-decode in | { sleep 0.5 && cat; } | cmp - want
	python3 -c 'import os, subprocess, time
r, w = os.pipe()
os.set_blocking(w, False)
try:
    while True:
        os.write(w, b"\n" * 4096)
except BlockingIOError:
    tool = subprocess.Popen(["prof-top", "gone"], stderr=w)
os.close(w)
time.sleep(0.5)
print(os.fdopen(r).read().strip())
tool.wait()' >said
	same "$(cat said)" 'prof-top: gone: No such file or directory'
}

@test "system: a failed encoder fails the next tool, and leaves a plain file empty" {
	local command
	for command in prof-encode 'prof-encode --format=proftext' 'prof-data merge --text -o -'; do
		exits 1 sh -c "$command"' gone | prof-encode --damaged=skip -o out - "$1"' sh "$RUN"
		mentions 'an earlier tool failed: gone'
		exits 1 sh -c "$command gone >plain"
		[[ ! -e out && ! -s plain ]]
	done
}

@test "system: appending to an input is refused before anything is written" {
	local command
	functions 300 >in
	cp in first
	cp in before
	ln in alias
	put in >list
	for command in "${ALL_TOOLS[@]}"; do
		command_for "$command"
		exits 1 sh -c '"$@" first alias >>in' sh "${cmd[@]}"
		says "$command: alias: this input is also the output*"
	done
	for command in 'prof-decode <in' 'prof-decode -f list' 'prof-decode -o /dev/fd/1 in' \
		'prof-subtract first in' 'prof-data merge --text in'; do
		exits 1 sh -c "ulimit -f 9000; $command >>in"
		says '*also the output*'
	done
	cmp in before
}

@test "system: an input that grows or is rewritten while it is read is damaged" {
	local file action
	functions 9000 >lines
	prof-encode -o indexed lines
	for file in lines indexed; do
		for action in "touch -t 200101010000 $file" "echo >>$file"; do
			exits 1 meanwhile "$action" "$file"
			says "prof-decode: $file: it changed while it was being read*"
		done
	done
	exits 0 meanwhile 'echo late func 0x1 ir 1 >>lines' --damaged=salvage lines
	mentions 'it changed'
	run ! grep late got
	ok meanwhile 'cp lines new && mv new lines' lines
}

@test "system: a program may be replaced during a run, but not written to" {
	functions 9000 >lines
	cp "$DATA/memprof/llvm-22/odd.exe" program
	exits 0 meanwhile 'cp program new && mv new program' -b program lines
	exits 1 meanwhile 'touch -t 200101010000 program' -b program lines
	mentions 'program: it changed while it was being read'
}

@test "system: a new output gets the default ACL, and a replaced one keeps its own" {
	need python3
	local file before
	mkdir dir
	touch dir/plain own
	set_acl dir default || skip "this file system has no ACLs"
	set_acl own access
	umask 077
	touch dir/touched
	ok prof-encode -o dir/new "$RUN"
	same "$(acl_of dir/new)" "$(acl_of dir/touched)"
	for file in own dir/plain; do
		before=$(acl_of "$file")
		ok prof-encode -o "$file" "$RUN"
		same "$(acl_of "$file")" "$before"
	done
}

@test "system: the message names the output's directory when that is at fault" {
	touch file
	ln -s absent/deep/out link
	refuses 'absent/out: No such file*in the directory absent' prof-encode -o absent/out "$RUN"
	refuses 'link: No such file*in the directory absent/deep' prof-data merge -o link "$RUN"
	refuses 'file/out: Not a directory*in the directory file' prof-top -o file/out "$RUN"
}

@test "system: links that lead nowhere draw a warning, and no directory is read twice" {
	local target
	mkdir -p runs/day
	put 'f func 0x1 ir 1' >runs/day/run
	ln -s .. runs/day/up
	ln -s day runs/today
	for target in gone latest day/run/below; do
		ln -s "$target" runs/latest
		warns 'runs/latest: a dangling symbolic link' prof-merge runs/
		prints "f func $H1 ir 1"
		rm runs/latest
	done
}

@test "system: a burst of signals leaves no temporary file" {
	need python3
	mkdir dir
	python3 -c 'import os, subprocess, time
for _ in range(20):
    tool = subprocess.Popen(["prof-merge", "-o", "dir/out"], stdin=subprocess.PIPE)
    while not os.listdir("dir") and tool.poll() is None:
        time.sleep(0.001)
    while tool.poll() is None:
        os.kill(tool.pid, 15)
    assert tool.returncode == -15 and not os.listdir("dir")'
}
