#!/usr/bin/env bats
# prof-collect is killed, or refused, at each system call that changes the disk.

load ../helpers
load ../collect

CHANGES='/^(open|rename|unlink|write|fsync|fchmod|fchown|f.*xattr)'
COLLECT=(prof-collect -j 1 w/total w/a w/b)

# start: a total of one run, and two more.
start() {
	arrive w/a/1 w/b/2
	prof-encode -o w/total "$RUN"
}

restore() { rm -rf w && cp -R "$1" w; }

# steps: "CALL:when=N" for each change that a collection makes from here. The number of
# files that it opens varies, so one that it creates is "CALL:when=1@NAME".
steps() {
	traced -e trace="$CHANGES" "${COLLECT[@]}"
	awk -F '(' '{ n = ++seen[$1] } !/^open/ { print $1 ":when=" n }
		/^open.*O_CREAT/ { match($0, /\.profpipe-[^"]*/); print $1 ":when=1@" substr($0, RSTART, RLENGTH) }' trace
}

# inject STEP FAULT
inject() {
	local only=()
	[[ $1 != *@* ]] || only=(-P "$(pwd -P)/w/${1#*@}")
	traced "${only[@]}" -e trace="${1%%:*}" -e inject="${1%@*}:$2" "${COLLECT[@]}"
}

# kill_at STEP
kill_at() {
	local status=0
	inject "$1" signal=KILL 2>/dev/null || status=$?
	same "$1 $status" "$1 137"
}

# kill_everywhere: after each kill a new run takes an old name, and the next call comes from elsewhere.
kill_everywhere() {
	local step count=0 runs
	rm -rf saved && cp -R w saved
	for step in $(steps); do
		restore saved
		kill_at "$step" || return
		runs=3
		[ -e w/a/1 ] || { arrive w/a/1 && runs=4; }
		(cd w/a && prof-collect ../total . ../b) && holds "$runs" w/total && files_are w total ||
			fail "after a kill at $step" || return
		count=$((count + 1))
	done
	[ "$count" -ge 8 ]
}

# crash_at PATTERN: kill a collection at the first call that matches.
crash_at() {
	local step
	rm -rf saved && cp -R w saved
	steps >/dev/null
	step=$(awk -F '(' -v pattern="$1" '{ n = ++seen[$1] } $0 ~ pattern { print $1 ":when=" n; exit }' trace)
	restore saved
	kill_at "$step"
}

@test "collect: killed at any step, it counts each run once" {
	need_strace
	start
	untraced kill_everywhere
}

@test "collect: likewise while it undoes a collection" {
	need_strace
	start
	crash_at '^rename.*draft'
	untraced kill_everywhere
}

@test "collect: likewise while it finishes one" {
	need_strace
	start
	crash_at '^unlink.*-run-'
	untraced kill_everywhere
}

@test "collect: recovery needs neither the same directories nor the same place" {
	need_strace
	start
	crash_at '^rename.*draft'
	mv w moved
	mkdir other
	ok prof-collect moved/total other
	files_are moved total a/1 b/2
	holds 1 moved/total
}

@test "collect: each step is on the disk before the next begins" {
	need_strace
	start
	traced -y -e trace="$CHANGES" "${COLLECT[@]}"
	same "$(awk '
		/^open.*draft.*O_CREAT/ { print "draft" }
		/^fsync/ { sub(/>.*/, ""); sub(/.*[.\/]/, ""); print "sync-" $0 }
		/^rename/ { print /journal/ ? "journal" : /draft/ ? "commit" : "claim" }
		/^unlink/ && !/\.lock"/ { print /journal/ ? "forget" : "delete" }' trace | xargs)" \
		"draft sync-w sync-part journal sync-w claim claim sync-draft sync-a sync-b commit sync-w $(
		)delete delete sync-a sync-b forget sync-w"
}

refuse_everywhere() {
	local step all
	cp -R w saved
	all=$(steps | grep -E '^(open|write|rename|fsync|unlink)' | sed '$d')
	for step in $all; do
		restore saved
		exits 1 inject "$step" error=ENOSPC && mentions 'No space left' &&
			prof-collect w/total w/a w/b && holds 3 w/total && files_are w total ||
			fail "after a failure at $step" || return
	done
}

@test "collect: a call that fails is reported, and loses nothing" {
	need_strace
	start
	untraced refuse_everywhere
}
