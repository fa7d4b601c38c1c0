#!/usr/bin/env bats
# Choosing inputs: --include, --null and prof-check --list.

load ../helpers

# counts COUNT PATH...: profiles in which f ran so often.
counts() {
	local path
	for path in "${@:2}"; do put "f func $H1 ir $1" >"./$path"; done
}

sums_to() { ok prof-merge "${@:2}" && prints "f func $H1 ir $1"; }

tree() {
	mkdir -p runs/unit/deep runs/dir.run
	counts 1 runs/a.run
	counts 2 runs/unit/b.run
	counts 4 runs/unit/deep/.c.run
	counts 8 runs/dir.run/other
}

@test "include: a glob is for base names, or with a slash for paths" {
	tree
	sums_to 7 --include '*.run' runs
	sums_to 9 runs/ --include 'a.*' --include other
	sums_to 6 --include 'unit/*.run' runs
	sums_to 6 --include 'runs/unit/*' runs
	sums_to 4 --include '*/deep/*' "$PWD/runs"
	put 10,runs >list
	sums_to 140 -f list -w 10,runs --include '*.run'
	ok prof-subtract --include '[ab].run' runs runs/unit
	prints "f func $H1 ir 1"
}

@test "include: named files are taken, and what is left out draws no warning" {
	tree
	mkfifo runs/pipe
	ln -s nowhere runs/link
	sums_to 9 --include a.run runs runs/dir.run/other
	warns 'runs/link: a dangling symbolic link' prof-merge --include a.run --include link runs
}

@test "include: a glob or a directory without a match is told" {
	tree
	notes "--include '?.raw' matched no file" prof-merge --include '?.raw' --include a.run runs
	warns 'runs/unit: no files in this directory match --include' \
		prof-merge --include other runs/unit runs/dir.run
}

ODD=('#a' ' b' '3,x' '1.5,y' '-' '-z' 'c d' $'\xef\xbb\xbfe')
UNLINED=($'new\nline' 'end ' $'return\r')

@test "null: paths are plain, wherever the option stands" {
	counts 1 "${ODD[@]}" "${UNLINED[@]}"
	counts 100 x b end
	printf '%s\0' "${ODD[@]}" "${UNLINED[@]}" >list
	sums_to 11 --null -f list
	sums_to 11 -f - --null <list
	printf 'x\0b\0end' >list
	sums_to 300 --null -f list
}

@test "null: a list of the other form is named as such" {
	counts 1 one two
	printf '%s\0' one two >nuls
	put one two >lines
	refuses 'nuls:1: a NUL byte*use --null' prof-merge -f nuls
	refuses 'lines: paths end in newlines, but --null wants NUL bytes' prof-merge --null -f lines
}

@test "list: -f reads back each path and weight" {
	counts 1 "${ODD[@]}" "${UNLINED[@]}"
	counts 100 x b
	ok prof-check --list sound -o list -- "${ODD[@]/%-/./-}"
	sums_to 8 -f list
	ok prof-check --list sound -o list -w '2, b' -w 5,3,x
	sums_to 7 -f list
	printf '%s\0' "${ODD[@]}" "${UNLINED[@]}" | prof-check --list sound --null -f - >list
	sums_to 11 --null -f list
	for path in "${UNLINED[@]}"; do
		refuses '*needs --null' prof-check --list sound x "$path"
		prints
	done
	refuses 'x: *cannot hold its weight' prof-check --list sound --null -w 2,x
}

@test "list: each verdict has its paths, and bad inputs fail only a limit" {
	cp "$RUN" sound
	head -c 300 "$RUN" >damaged
	: >empty
	for verdict in sound damaged empty unreadable; do
		ok prof-check --list "$verdict" sound damaged empty unreadable
		prints "$verdict"
	done
	ok prof-check --list sound --max-loss 50 sound damaged
	exits 1 prof-check --list sound --max-loss 49 sound damaged
	exits 1 prof-check --list sound --strict sound empty
	exits 2 prof-check --list sound --list empty sound
}

@test "list: an empty one is no call for standard input" {
	ok prof-check --list damaged -o list "$RUN"
	notes '-f list gave no inputs' prof-merge -f list <"$RUN"
	prints
	exits 1 prof-encode --null -f list -o out <"$RUN"
	mentions 'the input has no records'
	[ ! -e out ]
}
