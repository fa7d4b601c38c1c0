#!/usr/bin/env bats
# share/git/prof-git, under the real git and set up as share/doc/pgo.md says.

load ../helpers

# commit LINE...: as the file app.profdata.
commit() {
	put "$@" | prof-encode ${format:+--format "$format"} -o app.profdata
	git add . && git commit -q -m profile
}

repository() {
	need git
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	PATH=$TOP/share/git:$PATH
	git init -q -b main 'my work' && cd 'my work' || return
	git config user.name test
	git config user.email test@example.com
	bash -e -c "$(grep -E '^\$ (git config|echo.*gitattributes)' "$TOP/share/doc/pgo.md" | cut -c 3-)"
	git add . && git commit -q -m attributes
}

# branches BASE OURS THEIRS: each is lines, between semicolons. Without a base, both add the file.
branches() {
	repository
	[ -z "$1" ] || commit "${1//;/$'\n'}"
	git checkout -q -b theirs
	commit "${3//;/$'\n'}"
	git checkout -q main
	commit "${2//;/$'\n'}"
}

# merges_to LINE...
merges_to() {
	ok git merge -q --no-edit theirs
	ok prof-merge app.profdata
	prints "$@"
}

changes() { git diff "$@" | sed -n '/^@@/,$p' | grep '^[-+]'; }

@test "git: a diff has the lines whose counts changed, and a new version once" {
	repository
	commit 'f func 0x1 ir,v12 1 2' 'g func 0x1 ir,v12 3' '- buildid 0x01'
	commit 'f func 0x1 ir,v13 1 2' 'g func 0x1 ir,v13 4' '- buildid 0x02'
	same "$(changes HEAD^ | tr '\t' ' ' | sort)" "$(put '-# v12' '+# v13' "-g func $H1 ir 3" "+g func $H1 ir 4" | sort)"
	git cat-file blob HEAD:app.profdata | cmp - app.profdata
	same "$(prof-git show "$RUN" | sed 1d)" "$(prof-encode "$RUN" >indexed && prof-git show indexed | sed 1d)"
}

@test "git: runs added on both sides count once each, as LLVM adds them" {
	need_llvm 16
	repository
	put 'f func 0x1 ir,icall=1 100 9007199254740993' 'f icall 0x1 0 50 g' 'g func 0x1 ir 50' | prof-encode --llvm 16 -o ../base
	put 'f func 0x1 ir,icall=1 10 0' 'f icall 0x1 0 5 g' 'h func 0x1 ir 0' | prof-encode --llvm 16 -o ../a
	put 'f func 0x1 ir,icall=1 1 2' 'f icall 0x1 0 1 g' 'i func 0x1 ir 7' | prof-encode --llvm 16 -o ../b
	commit "$(prof-merge ../base)"
	git checkout -q -b theirs
	commit "$(prof-merge ../base ../b)"
	git checkout -q main
	commit "$(prof-merge ../base ../a)"
	PROF_LLVM=22 ok git merge -q --no-edit theirs
	llvm 16 llvm-profdata merge -o ../all ../base ../a ../b
	same "$(llvm_facts 16 app.profdata)" "$(llvm_facts 16 ../all)"
	same "$(version_of app.profdata)" 9
}

@test "git: traces of the base are not repeated" {
	local base='f func 0x1 ir,temporal,v12 1;- trace - - 1 f'
	branches "$base" "$base;f func 0x1 ir,temporal 1;- trace - - 2 f" "$base;f func 0x1 ir,temporal 2;- trace - - 3 f"
	merges_to '- trace - - '{1,2,3}' f' "f func $H1 ir,v12,temporal 4"
}

@test "git: two retrainings are averaged at our length, and each side's edit keeps its counts" {
	branches 'f func 0x1 ir 900;g func 0x1 ir 900;gone func 0x1 ir 9;k func 0x1 ir 500 500' \
		'f func 0x2 ir 70;g func 0x1 ir 90;k func 0x1 ir 80 20' \
		'f func 0x1 ir 9;g func 0x3 ir 4;gone func 0x1 ir 9;k func 0x1 ir 4 6'
	merges_to 'f func 0x0000000000000002 ir,v12 70' 'g func 0x0000000000000003 ir,v12 40' "k func $H1 ir,v12 60 40"
}

@test "git: runs added on one side join the other's retraining, in the version that changed" {
	branches 'f func 0x1 ir,v13 100 100' 'f func 0x1 ir,v13 101 102' 'f func 0x1 ir,v9 10 20'
	merges_to "f func $H1 ir,v9 11 22"
}

@test "git: a file that both sides added is averaged" {
	branches '' 'f func 0x1 ir 30 10' 'f func 0x1 ir 1 3'
	merges_to "f func $H1 ir,v12 20 20"
}

@test "git: a sample profile keeps its format" {
	local format=binary
	need_llvm 22
	branches 'f line . 1 100' 'f line . 1 110' 'f line . 1 101'
	ok git merge -q --no-edit theirs
	same "$(llvm 22 llvm-profdata merge --sample --text -o - app.profdata)" $'f:111:0\n 1: 111'
	[[ $(prof-check app.profdata | cut -f 3) == binary* ]]
}

@test "git: heap contexts of the base are not repeated, with counters or without" {
	local base more
	base=$(prof-merge "$COOKBOOK/basic.memprof")
	for more in '' ';f func 0x1 ir 5'; do
		cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")"
		branches "$base" "$base;$base$more" "$base;$base;$base"
		ok git merge -q --no-edit theirs
		same "$(prof-merge app.profdata | grep -c -w alloc)" $((4 * $(grep -c -w alloc <<<"$base")))
		same "$(prof-merge app.profdata | grep -c -w func)" $((${#more} > 0))
	done
}

# conflicts MESSAGE: our file stays.
conflicts() {
	exits 1 git merge theirs
	mentions "$1"
	same "$(git status --porcelain)" 'UU app.profdata'
	git cat-file blob HEAD:app.profdata | cmp - app.profdata
}

@test "git: damage is a conflict, and shows in a diff" {
	branches 'f func 0x1 ir 1' 'f func 0x1 ir 2' 'f func 0x1 ir 3'
	git checkout -q theirs
	git cat-file blob HEAD:app.profdata | head -c 100 >app.profdata
	changes | grep -q '^+-.error.*truncated'
	git commit -q -a -m cut
	git checkout -q main
	conflicts 'cannot read the profile of "theirs"'
}

@test "git: sides of different kinds are a conflict" {
	branches 'f func 0x1 ir 1' 'f func 0x1 ir 2' 'f func 0x1 fe 3'
	conflicts 'different kinds'
}
