#!/usr/bin/env bats
# prof-cover --changed, on diffs that git and diff write. In flow.c, lines 13 to 17 never ran.

load ../helpers
load ../cover

git() { GIT_CONFIG_GLOBAL=/dev/null command git -c user.name=test -c user.email=test@example.org "$@"; }

# A repository with files of 110 numbered lines.
repository() {
	need git
	local file
	git init -q -b main .
	for file; do
		mkdir -p "$(dirname "$file")" && seq -f "$file %g" 110 >"$file"
	done
	git add . && git commit -q -m start
}

# edit FILE SCRIPT
edit() { sed "$2" "$1" >edited && mv edited "$1"; }

# succeeds COMMAND...: with no message but the guess of where the paths start.
succeeds() {
	exits 0 "$@"
	[ -z "$stderr" ] || says '*: note: taking the paths of the diff to start from /*[cp]; say where*'
}

# keeps 'PATH:LINE ...' OPTION...: the line rows that the diff on standard input leaves.
keeps() {
	succeeds prof-cover "${FLOW[@]}" --type line --changed - "${@:2}"
	same "$(awk 'NF { print $1 ":" $3 }' <<<"$output" | paste -s -d ' ' -)" "$1"
}

# adds PATH LINE...: a diff that adds these lines.
adds() {
	local line
	put "diff --git a/$1 b/$1" "--- a/$1" "+++ b/$1"
	for line in "${@:2}"; do put "@@ -$line,0 +$line @@" +x; done
}

@test "changed: every way in which git writes one change" {
	local options want='/src/flow.c:14 /src/flow.c:21 /src/part/other.c:7'
	repository flow.c part/other.c gone.c
	edit flow.c '14s/.*/++ b\/inc\/util.h/; 21s/.*/@@ -1 +1 @@/; 50d'
	edit part/other.c '7s/$/\r\x1b[1m\x00/; 110s/$/x/'
	truncate -s -1 part/other.c
	git rm -q gone.c
	for options in '' -U0 -U50 --no-prefix --color=always '--stat -p' '--src-prefix=old/ --dst-prefix=new/' -W; do
		# shellcheck disable=SC2086 # words
		git diff -a HEAD $options | keeps "$want"
	done
	git -c diff.mnemonicPrefix -c diff.suppressBlankEmpty diff -a HEAD | keeps "$want"
	{ printf '\357\273\277' && git diff -a HEAD | sed 's/$/\r/'; } | keeps "$want"
	git diff -a HEAD --no-prefix | sed 's/$/  /' | keeps "$want"
	for options in --binary ''; do
		git diff HEAD $options | warns 'names other.c without its lines' prof-cover "${FLOW[@]}" --prefix /src= --changed -
	done
	git commit -q -a -m $'Change\n\n> quoted\n--- dashes\n@@ -1 +1 @@'
	git show -a --color=always | keeps "$want"
	git format-patch -a -1 --stdout | keeps "$want"
}

@test "changed: renames, copies, new files and odd names" {
	local name options moved
	repository old.c
	for name in 'a b.c' 'é"\.c' $'tab\t.c' b/b.c; do
		mkdir -p b && git mv old.c "$name" && edit "$name" '14s/$/x/'
		for options in -M '-M --no-prefix'; do
			# shellcheck disable=SC2086 # words
			git diff HEAD $options >changes
			ok prof-cover "${FLOW[@]}" --changed changes --prefix "/src/flow.c=$name"
			same "$(cut -f 2- <<<"$output")" $'line\t14\t-\t0'
		done
		git reset -q --hard
	done
	sed '15s/$/x/' old.c >flow.c && git add flow.c
	git diff HEAD -C -C | keeps /src/flow.c:15
	for options in --no-prefix ''; do
		moved=$(git diff HEAD $options | cover flow-22 --changed -)
		same "$moved" "$(cover flow-22 -e flow.c)"
	done
}

@test "changed: the combined diff of a merge" {
	repository flow.c
	git checkout -q -b side && edit flow.c '14s/$/ side/' && git commit -q -a -m side
	git checkout -q main && edit flow.c '14s/$/ main/' && git commit -q -a -m main
	git merge -q side || :
	seq -f 'flow.c %g' 110 | sed '14s/$/ both/; 30s/$/ more/; $d' >flow.c
	git commit -q -a -m merge
	git show | keeps '/src/flow.c:14 /src/flow.c:30'
	git show -c --no-prefix | keeps '/src/flow.c:14 /src/flow.c:30'
	git show -s | notes 'a commit without a diff*' prof-cover "${FLOW[@]}" --changed -
	git log -p >series
	refuses 'series:*: flow.c is changed a second time*' prof-cover "${FLOW[@]}" --changed series
}

@test "changed: diff -u of files and of trees" {
	mkdir -p old/part 'new tree/part'
	seq 20 | tee old/part/other.c flow.c.orig >old/only.c
	seq 20 | sed '14s/$/x/' | tee flow.c >'new tree/part/other.c'
	{ diff -u flow.c.orig ./flow.c || :; } | keeps /src/flow.c:14
	{ diff -ru old 'new tree' || :; } | keeps /src/part/other.c:14
	{ diff -u flow.c.orig "$PWD/flow.c" || :; } | keeps "$PWD/flow.c:14" --prefix "/src=$PWD"
}

@test "changed: a source that the diff only names gets a warning" {
	need git
	local judge=(prof-cover "${FLOW[@]}" --prefix /src= --changed - --min-lines 100)
	mkdir -p old new/part
	seq 20 >new/part/other.c
	{ diff -ru old new || :; } | warns 'names part without its lines, so no change of part/other.c is' "${judge[@]}"
	{ diff -ru old new || :; } | ok "${judge[@]}" -x part/
	mkdir old/part
	{ diff -ru old new || :; } | warns 'names other.c without' "${judge[@]}"
	{ diff -u old new || :; } | warns 'names part without' "${judge[@]}"
	put "Only in new: 'a b.c'" | warns 'names a b.c without' "${judge[@]}" --prefix '/src/flow.c=a b.c'
	put 'Only in new: flow.o' | ok "${judge[@]}"
	repository flow.c
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),part" && edit flow.c '1s/$/x/' && git add flow.c
	git diff --cached | warns 'names part without' "${judge[@]}"
}

@test "changed: new files of git diff --no-index, and paths from Windows and rustc" {
	need git
	mkdir -p old new/part
	seq 20 | tee old/flow.c | sed '14s/$/x/' >new/flow.c
	seq 7 >new/part/other.c
	{ git diff --no-index old new || :; } | prof-cover "${FLOW[@]}" --prefix /src= --changed - >got
	{ diff -ruN old new || :; } | prof-cover "${FLOW[@]}" --prefix /src= --changed - | cmp - got
	grep -q ^part/other.c got
	adds part/other.c 7 | keeps 'part\other.c:7' --prefix '/src/part/other.c=part\other.c'
	adds flow.c 14 | keeps /src/part/../flow.c:14 --prefix /src/flow.c=/src/part/../flow.c
}

@test "changed: util.c is not lib/util.c" {
	local twins=(--prefix /src/flow.c=/p/lib/util.c --prefix /src/part/other.c=/p/test/util.c --prefix /src=/p)
	adds lib/util.c 14 | keeps /p/lib/util.c:14 "${twins[@]}"
	adds util.c 14 >changes
	refuses 'the paths of the diff could start from /p/lib or from /p/test; *--prefix*' \
		prof-cover "${FLOW[@]}" "${twins[@]}" --changed changes
	keeps /p/util.c:14 "${twins[@]}" --prefix /src/inc/macros.h=/p/util.c <changes
	notes 'taking the paths of the diff to start from /src/lib, though*' \
		prof-cover "${FLOW[@]}" --prefix /src/flow.c=/src/lib/util.c --changed changes
	notes 'no changed file is in the programs*' \
		prof-cover "${FLOW[@]}" --prefix /src/flow.c=lib/util.c --changed changes
	same "$output" ''
	{ adds flow.c 14 && adds lib/other.c 7; } |
		notes 'the changed lib/other.c is not judged' prof-cover "${FLOW[@]}" --prefix /src= --prefix /src/part= --changed -
	adds low.c 14 | notes 'no changed file is in the programs*' prof-cover "${FLOW[@]}" --changed -
}

@test "changed: in the tree of the sources, the paths start at its top" {
	repository util.c lib/util.c
	local here=(--prefix "/src/flow.c=$(pwd -P)/lib/util.c")
	cd lib
	adds util.c 14 | notes 'no changed file is in the programs*' prof-cover "${FLOW[@]}" "${here[@]}" --changed -
	adds lib/util.c 14 | keeps "$(pwd -P)/util.c:14" "${here[@]}"
}

@test "changed: outside the tree, its repository decides, or else the guess is noted" {
	mkdir tree elsewhere
	(cd tree && repository util.c lib/util.c)
	local lib
	lib=$(pwd -P)/tree/lib
	local there=("${FLOW[@]}" --prefix "/src=$lib" --prefix "/src/flow.c=$lib/util.c" --type line --changed -)
	cd elsewhere
	adds util.c 14 | notes 'no changed file is in the programs*' prof-cover "${there[@]}"
	adds lib/util.c 14 >changes
	ok prof-cover "${there[@]}" <changes
	prints "$lib/util.c line 14 - 0"
	rm -rf ../tree/.git
	adds util.c 14 | notes "taking the paths of the diff to start from $lib; *" prof-cover "${there[@]}"
}

@test "changed: every format keeps the same records, and totals count them" {
	adds flow.c 1 13 14 20 24 76 >changes
	succeeds cover flow-22 --changed changes
	same "$output" "$(rows_of_lcov <"$CASES/flow-22/expected.lcov" | awk '/^.src.flow/ && $3 ~ /^(13|14|20|24|76)$/')"
	cover flow-22 --changed changes --format lcov >changes.lcov
	same "$(rows_of_lcov <changes.lcov)" "$output"
	# The condition on line 76 is constant, so one of the four sides cannot be taken.
	same "$(grep -E '^(FN|BR|L)[FH]:' changes.lcov)" "$(put FNF:2 FNH:1 BRF:3 BRH:3 LF:5 LH:3)"
	succeeds cover flow-22 --changed changes --format report --min-lines 60 --min-branches 100 --min-functions 50
	[[ $(total) == *' 2 1 50.00% 5 2 60.00% 3 0 100.00%' ]]
	refuses '3 of 5 changed lines are covered*' prof-cover "${FLOW[@]}" --prefix /src= --changed changes --min-lines 60.1
}

@test "changed: with nothing to cover, gates pass" {
	notes '<stdin>: the diff is empty*' prof-cover "${FLOW[@]}" --changed - --min-lines 100 </dev/null
	same "$output" ''
	adds flow.c 1 | keeps '' --min-lines 100 --min-branches 100 --min-functions 100
}

@test "changed: what is not a whole unified diff is refused" {
	bad() { refuses "changes$1" prof-cover "${FLOW[@]}" --changed changes && same "$output" ''; }
	adds flow.c 14 | sed '$d' >changes
	bad ':4: truncated*'
	adds flow.c | sed 3d >changes
	bad ':2: truncated*'
	{ adds flow.c 14 | sed '$d' && adds other.c 3; } >changes
	bad ':5: the hunk lacks*'
	{ adds flow.c 14 && put +y; } >changes
	bad ':6: the hunk has more*'
	adds flow.c 14 13 >changes
	bad ':6: this hunk starts before*'
	adds flow.c 99999999999 >changes
	bad ':4: expected a hunk header*'
	adds flow.c 14 | tr '\n' '\r' >changes
	bad ':1: carriage return*'
	{ adds flow.c && put '@@ -14 +14 @@' '  x = [-1-]{+2+};'; } >changes
	bad ':5: *--word-diff*'
	put 14c14 '< a' --- '> b' >changes
	bad ':4: not a unified diff*'
	put ' flow.c | 2 +-' >changes
	bad ': not a unified diff*'
	exits 2 prof-cover "${FLOW[@]:0:2}" --changed - </dev/null
}
