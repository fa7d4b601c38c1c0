# usage: zsh -f complete.zsh DIRECTORY LINE...
# Types each line and a tab into an interactive zsh that has the completions of DIRECTORY.
# Prints what it would offer, sorted, and an empty line after each.

export COMPLETIONS=$1 OFFERS=$(mktemp -d)/offers
shift
cat >$OFFERS:h/.zshrc <<'END'
fpath=($COMPLETIONS $fpath)
autoload compinit && compinit -u -D
compadd() {
	local -a matches
	(( ${@[(I)-[ADO]]} )) || builtin compadd -O matches "$@"
	print -rl -- $matches >>$OFFERS
	builtin compadd "$@"
}
offer() {
	zle complete-word
	BUFFER=
	print finished
}
zle -N offer
bindkey '^I' offer
LISTMAX=1000 # or a long list asks a question, which takes the next keys
PS1='ready '
END

zmodload zsh/zpty
zpty shell TERM=dumb ZDOTDIR=${(q)OFFERS:h} zsh -d -i
zpty -r shell reply '*ready*'
for line; do
	: >$OFFERS
	zpty -w -n shell $line$'\t'
	zpty -r shell reply '*finished*'
	grep . $OFFERS | sort -u
	print
done
zpty -d shell
rm -r $OFFERS:h
