# Completion of the profpipe tools, for bash 3.2 and later. The options come from --help.
# shellcheck shell=bash

# _profpipe_options COMMAND...: "OPTION [ARGUMENT]" on each line.
_profpipe_options() {
	"$@" --help 2>/dev/null | awk '/^  -/ {
		aliased = /^  -., / && sub(/, /, " ")
		split(substr($0, 3), word, /[ =]/)
		print word[1], word[2 + aliased]
		if (aliased)
			print word[2], word[3]
	}'
}

# _profpipe_values OPTION ARGUMENT: the words that the option takes, if they are few.
_profpipe_values() {
	if [[ $2 == *'|'* || $2 == class ]]; then
		echo "${2//|/ }"
		return
	fi
	case $1 in
	--by) echo sum max entry total self head lines line bytes allocs ;;
	--damaged) echo fail skip salvage ;;
	--format) echo indexed proftext yaml extbinary binary sampletext gcc ;;
	--list) echo sound empty flawed damaged unreadable foreign ;;
	--arch) echo arm64 arm64e i386 x86_64 x86_64h ;;
	--other-builds) echo take skip fail ;;
	--llvm) echo {9..23} ;;
	esac
}

# With no reply, bash completes the names of files.
_profpipe() {
	local command=("${1/#\~/$HOME}") word=$2 before=$3 words='' option argument

	# bash makes a word of the = in --option=value.
	[[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
	[[ ${COMP_WORDS[COMP_CWORD]} != = ]] || word='' before=${COMP_WORDS[COMP_CWORD - 1]}

	if [[ $1 == *prof-data && $COMP_CWORD -eq 1 ]]; then
		words='merge show overlap order --help --version'
	else
		[[ $1 != *prof-data ]] || command+=("${COMP_WORDS[1]}")
		while read -r option argument; do
			if [[ $option == "$before" && -n $argument ]]; then
				words=$(_profpipe_values "$option" "$argument")
				break
			fi
			[[ $word != -* ]] || words+=" $option"
		done < <(_profpipe_options "${command[@]}")
	fi
	read -r -d '' -a COMPREPLY < <(compgen -W "$words" -- "$word") || :
}

complete -o default -o bashdefault -F _profpipe prof-{check,collect,cover,data,decode,diff,encode,filter,fit,fold} \
	prof-{graft,merge,order,rename,reshape,scale,subtract,top}
