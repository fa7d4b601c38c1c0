#!/usr/bin/env bats
# Inputs whose build ids are not those of the programs.

load ../helpers

HEAP=$DATA/memprof/llvm-22
NOTE='the build id matches no program given*--other-builds=skip'

# Three builds of one source, each run once: ours, an old one, and one without an id.
setup_file() {
	local name
	need_llvm 22 clang
	cd "$BATS_FILE_TMPDIR" || return
	put 'int work(void) { return 0; } int main(void) { return work(); }' >app.c
	llvm 22 clang -fprofile-instr-generate -c app.c
	for name in app:0x1111111111111111 old:0x2222222222222222 bare:none; do
		llvm 22 clang -fprofile-instr-generate "-Wl,--build-id=${name#*:}" -o "${name%:*}" app.o
		name=${name%:*}
		LLVM_PROFILE_FILE=$name.raw "./$name"
		llvm 22 llvm-profdata merge -o "$name.indexed" "$name.raw"
		prof-decode -o "$name.lines" "$name.raw"
	done
}

builds() { cp "$BATS_FILE_TMPDIR"/* .; }
ran() { same "$(awk '$1 == "work" { n += $5 } END { print n + 0 }' <<<"$output")" "$1"; }

@test "other builds: threads that share out lines meet an id in a late block" {
	builds
	{ awk 'BEGIN { while (n++ < 200000) print "f func 0x1 fe 1" }' && cat old.lines; } >long
	notes "long: $NOTE" prof-merge -j 4 -b app long
	ran 1
}

@test "other builds: each format is taken, skipped or refused, in sums and streams" {
	local tool form
	builds
	for tool in prof-merge prof-decode; do
		for form in raw indexed lines; do
			set -- -b app "app.$form" "old.$form" "bare.$form" "old.$form"
			notes "old.$form and 1 more: $NOTE" "$tool" "$@"
			ran 4
			exits 0 "$tool" --other-builds=skip "$@"
			ran 2
			mentions "warning: old.$form: made by another build, with build id 2222222222222222; skipped" \
				'4 inputs: 2 read, 0 empty, 0 skipped, 0 salvaged, 2 of another build'
			refuses "old.$form: made by another build*" "$tool" --other-builds=fail "$@"
			ok "$tool" --other-builds=fail -b old "$@"
			ran 4
		done
	done
}

@test "other builds: skipped ones are lost, and the output is never one" {
	builds
	set -- prof-encode -b app --other-builds=skip app.raw old.indexed
	exits 0 "$@" -o out --max-loss 50
	exits 1 "$@" -o out --max-loss 49
	mentions '1 of 2 inputs were damaged, empty or of another build'
	exits 1 "$@" -o out --strict
	refuses '*not skipped, since the output would replace it' "$@" -o old.indexed
	: >empty
	loses empty '1 1 0 0' prof-merge -b app --other-builds=skip app.raw empty
	put '- error - - - gone' >>old.lines
	refuses '*an earlier tool failed: gone' prof-merge -b app --other-builds=skip <old.lines
}

@test "other builds: large indexed files" {
	local name
	builds
	for name in app old; do
		awk '{ print } $1 == "work" { for (i = 0; i < 8000; i++) { $1 = "f" i; print } }' "$name.lines" |
			prof-encode -o "$name.large"
	done
	[ "$(wc -c <old.large)" -gt $((256 << 10)) ]
	notes "old.large: $NOTE" prof-merge -b app app.large old.large app.large
	ran 3
	exits 0 prof-merge -b app --other-builds=skip app.large old.large app.large
	ran 2
	refuses 'old.large: made by another*' prof-merge -b app --other-builds=fail old.large
}

@test "other builds: a stream is judged whole" {
	builds
	cat old.raw app.raw >late
	cat app.raw old.raw >early
	notes 'early and 1 more: made in part by*all of it is used' prof-merge -b app --other-builds=skip early late
	ran 4
	cat old.raw old.raw >both
	refuses '<stdin>: made by another build*' prof-merge -b app --other-builds=fail <both
	{ head -c 200 old.raw && cat app.raw; } >hidden
	exits 0 prof-merge -b app --other-builds=fail --damaged=salvage hidden
	ran 1
}

@test "other builds: programs without an id, in a debug directory, or not given" {
	builds
	notes 'old.raw: the build id matches no program given (bare has no build id)' prof-merge -b bare old.raw
	notes 'bare has no build id*--build-id' prof-merge -b bare --other-builds=fail bare.raw
	mkdir -p debug/.build-id/22
	cp old debug/.build-id/22/22222222222222.debug
	ok prof-merge -b app --debug-file-directory debug app.raw old.raw
	refuses 'app.raw: made by another*' \
		prof-merge --debug-file-directory debug --other-builds=fail old.raw app.raw
	exits 2 prof-merge --other-builds=skip app.raw
}

@test "other builds: runs that cannot be read without their program can be skipped" {
	local dir=$INSTR/llvm-22
	exits 0 prof-merge -b "$dir/corr-binary.elf" --other-builds=skip "$dir"/corr-{binary,debug}.profraw
	mentions '1 of another build'
	same "$(line_facts <<<"$output")" "$(text_facts "$dir/corr-binary.proftext")"
	need_llvm 22 llvm-symbolizer
	exits 0 prof-merge -b "$HEAP/basic.exe" --other-builds=skip "$HEAP"/{basic,odd}.memprofraw
	mentions 'odd.memprofraw: made by another build, with build id 9ee61d2d' '1 read'
	same "$output" "$(prof-merge -b "$HEAP/basic.exe" "$HEAP/basic.memprofraw")"
}

@test "other builds: prof-check notes them, and on demand calls them foreign" {
	builds
	notes "old.raw: $NOTE" prof-check -b app app.raw old.raw
	same "$(cut -f 7 <<<"$output")" "$(put sound sound)"
	ok prof-check -b app --other-builds=skip app.raw old.raw
	same "$(cut -f 7- <<<"$output")" "$(put sound $'foreign\tmade by another build, with build id 2222222222222222')"
	exits 1 prof-check -b app --other-builds=fail app.raw old.raw
	ok prof-check -b app --other-builds=skip --list foreign {app,old,bare}.lines
	prints old.lines
}
