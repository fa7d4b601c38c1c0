#!/usr/bin/env bats
# The help, the manual pages and the completions for bash and zsh list the same options.

load ../helpers

SHARE=$TOP/share

# Each tool, and each command of prof-data.
commands() {
	local source
	for source in "$TOP"/bin/prof-*.c; do basename "$source" .c; done | grep -v prof-data
	printf 'prof-data %s\n' merge show overlap order
}

in_help() { "$@" --help | grep -o -E '^  -[a-zA-Z], --[a-z0-9-]+|^  --?[a-z0-9-]+' | tr -d ' ' | tr , '\n' | sort; }

# flags: the options that these lines of mdoc name.
flags() { grep -o -E 'Fl -?[a-zA-Z][a-z0-9-]*' | sed 's/Fl /-/' | sort -u; }

in_manual() {
	local page=$SHARE/man/man1/$1.1
	if [ "$1" = prof-data ]; then
		sed -n -e '/^\.Sh DESC/,/^\.Ss/{/^\.It/p;}' -e "/^\\.Ss $2/,/^\\.S[hs]/p" "$page" | flags
		return
	fi
	{
		grep '^\.It Fl' "$page" | grep -v ' Ta '
		sed -n '/^\.Sh OPTIONS/,/^\.S[hs]/{/^\.It/p;}' "$SHARE/man/man7/profpipe.7"
		sed -n '/^\.Ss Demangled/,/^\.Sh/p' "$SHARE/man/man7/profpipe.7" >section
		if grep -q "^\.Nm.* $1" section; then grep '^\.It' section; fi
	} | flags | case $1 in
	prof-collect) grep -v -x -e -f -e -w -e -o -e --damaged -e --max-loss -e --null ;;
	prof-diff | prof-graft | prof-subtract) grep -v -x -e -f -e -w -e --null ;;
	*) cat ;;
	esac
}

# in_bash WORD...: the completions of the last word.
in_bash() (
	# shellcheck source=../../share/completions/profpipe.bash
	. "$SHARE/completions/profpipe.bash"
	[[ $(complete -p "$1") == *'-F _profpipe '* ]]
	COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
	_profpipe "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
	put "${COMPREPLY[@]}" | sort
)

# in_zsh LINE...: type each into a real shell, then a tab. Prints the completions, and an empty line.
in_zsh() {
	zsh -f "$BATS_TEST_DIRNAME/complete.zsh" "$SHARE/completions" "$@"
}

@test "options: the manual lists those of the help" {
	local command
	while read -r -a command; do
		[ -n "$(in_help "${command[@]}")" ]
		same "$(in_manual "${command[@]}")" "$(in_help "${command[@]}")"
	done < <(commands)
}

@test "options: bash completes those of the help" {
	local command
	while read -r -a command; do
		same "$(untraced in_bash "${command[@]}" -)" "$(in_help "${command[@]}")"
	done < <(commands)
	same "$(in_bash prof-encode --sp)" --sparse
	same "$(in_bash prof-data o)" "$(put order overlap)"
	same "$(in_bash prof-encode -o '')$(in_bash prof-encode --sparse '')" ''
}

@test "options: zsh completes those of the help" {
	local command lines=()
	need zsh
	while read -r -a command; do
		lines+=("${command[*]} -")
		in_help "${command[@]}" && echo
	done < <(commands) >want
	in_zsh "${lines[@]}" >got
	diff want got
	touch one.profraw
	same "$(in_zsh 'prof-encode -w 2,o')" one.profraw
	same "$(in_zsh 'prof-data o' 'prof-encode -o o' 'prof-top o')" "$(put order overlap '' one.profraw '' one.profraw)"
}

# accepted TOOL... OPTION: the words that the tool's complaint about another one lists.
accepted() {
	{ "$@" none 2>&1 || :; } | sed -n 's/.*expected \(.*\), found.*/\1/p' | sed 's/ or /, /; s/,//g' | tr ' ' '\n' | sort
}

@test "options: both shells complete the words that an option takes" {
	local command
	need zsh
	for command in 'prof-top --by' 'prof-fold --by' 'prof-encode --format' 'prof-merge --damaged' \
		'prof-merge --other-builds' 'prof-check --list' 'prof-diff --by' 'prof-filter --class'; do
		read -r -a command <<<"$command"
		same "$(in_bash "${command[@]}" '')" "$(accepted "${command[@]}")"
		same "$(in_bash "${command[@]}" =)" "$(accepted "${command[@]}")"
		same "$(in_zsh "${command[*]}=")" "$(accepted "${command[@]}")"
	done
	same "$(in_bash prof-data merge --failure-mode = a)" "$(put all any)"
	same "$(in_zsh 'prof-data merge --failure-mode=a')" "$(put all any)"
	[[ $(prof-encode --help) =~ from\ (9)\ to\ ([0-9]+) ]]
	seq "${BASH_REMATCH[@]:1}" | sort >releases
	same "$(in_bash prof-encode --llvm '')" "$(<releases)"
	same "$(in_zsh 'prof-encode --llvm ')" "$(<releases)"
}
