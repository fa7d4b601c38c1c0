#!/usr/bin/env bats
# The progress line. A run lasts as long as a test holds back its input or output.
# Each test is a shell script on a terminal, whose screen is the file "screen".

load ../helpers

watch_screen() {
	need_script
	put 'f func 0x1 ir 1' >in
	mkfifo slow
	{
		# shellcheck disable=SC2016 # the script's
		put 'await() { i=0; until grep -q "$1" screen || [ $((i += 1)) -gt 600 ]; do sleep 0.1; done; }'
		cat
	} >job
	SHELL=/bin/sh script -qefc 'sh job' /dev/null </dev/null >screen
	output=$(cat screen)
}

# left_on_screen LINE...: what remains when carriage returns have had their effect.
left_on_screen() {
	same "$(awk -F '\r' '{
		line = ""
		for (i = 1; i <= NF; i++)
			line = $i substr(line, length($i) + 1)
		sub(/ +$/, "", line)
		if (line != "")
			print line
	}' screen)" "$(put "$@")"
}

@test "progress: a long run counts its inputs, and erases the line before it prints" {
	watch_screen <<-'EOF'
		{ await '1 of 2'; cat in; } >slow &
		prof-fold -j 1 in slow
	EOF
	[[ $output == *$'\rprof-fold: 1 of 2 inputs read, '*' s'* && $output != *', 0 s'* ]]
	left_on_screen 'f 2'
}

@test "progress: a message gets a line of its own" {
	watch_screen <<-'EOF'
		{ await '0 of 1 input '; echo 'f func 0x1 ir many'; } >slow &
		prof-merge -o out slow || :
	EOF
	[[ $output == *'0 of 1 input read'* ]]
	left_on_screen 'prof-merge: slow:1: expected a counter, found "many"'
}

@test "progress: none in a log, further down a pipe, among streamed lines or under a pager" {
	awk 'BEGIN { while (n++ < 100000) print "f" n, "func 0x1 ir 1" }' >large
	mkfifo logged streamed
	# prof-top starts last. By the time it has shown progress twice, the others would have.
	watch_screen <<-'EOF'
		{ await ' [2-9] s'; cat in; } >logged &
		{ await ' [2-9] s'; cat in; } >streamed &
		{ await ' [2-9] s'; cat in; } >slow &
		prof-merge -o out logged 2>log &
		{ await ' [2-9] s'; cat in; } | prof-merge -o piped &
		prof-decode streamed &
		prof-decode large | { read -r line; echo started; await ' [2-9] s'; } &
		await started
		prof-top -o top slow
		wait
	EOF
	[[ $output == *'prof-top: 0 of 1'* && $output != *prof-merge:* && $output != *prof-decode:* ]]
	[[ -s out && -s piped && ! -s log ]]
}
