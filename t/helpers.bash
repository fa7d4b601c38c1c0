# Shared by the bats files: `load ../helpers`. Each test starts in an empty directory.
# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the tests use these variables; `run` sets $output and $stderr

bats_require_minimum_version 1.8.0

TOP=$(CDPATH='' cd -- "${BASH_SOURCE[0]%/*}/.." && pwd)
DATA=$TOP/t/data
COOKBOOK=$TOP/share/examples/cookbook
INSTR=$DATA/instr
TROUBLE=$DATA/trouble
RUN=$TROUBLE/run-clang22.profraw
TOOLS=(prof-decode prof-merge prof-filter prof-encode) # those that pass any profile on
ALL_TOOLS=("${TOOLS[@]}" prof-reshape prof-check prof-rename prof-scale prof-top prof-fold) # but those of two operands

H1=0x0000000000000001
H2=0x0000000000000002
UNKNOWN=0x0000000000000000
MAX=18446744073709551615 # 2^64-1
CAP=18446744073709551613 # 2^64-3, where counters stop

# bats notes the call stack before every command, which costs more than most commands. Note it only
# after a failure instead: twice, since bats reports the last note but one.
trace_only_failures() {
	# shellcheck disable=SC2016 # the trap expands it
	local note='bats_debug_trap "$BASH_SOURCE"'
	[ "${BATS_TRACE_LEVEL:-0}" -eq 0 ] && declare -F bats_debug_trap bats_error_trap >/dev/null || return 0
	trap - DEBUG
	trap 'BATS_ERROR_STATUS=${BATS_ERROR_STATUS:-$?}; '"$note; $note; bats_error_trap" ERR
}

setup() {
	trace_only_failures
	set -o pipefail
	export LC_ALL=C
	unset PROF_LLVM
	cd "$BATS_TEST_TMPDIR" || return
}

# Running and judging. Each step returns on failure, since "set -e" is off to the left of || and &&.

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# put LINE...: the lines, for a pipe or a file.
put() { printf '%s\n' "$@"; }

split_output() {
	local IFS=$'\n'
	set -f
	# shellcheck disable=SC2206 # split at newlines only
	lines=($output)
	set +f
}

# exits STATUS COMMAND...: run it, leaving $output, $lines and $stderr.
# It saves "run --separate-stderr" a process, and reading the output a byte at a time.
exits() {
	local want=$1 messages=$BATS_TEST_TMPDIR.stderr$BASHPID
	shift
	output=$(
		set +eET
		"$@" 2>"$messages"
	) && status=0 || status=$?
	IFS=$' \t\n' read -r -d '' stderr <"$messages" || :
	split_output
	[ "$status" -eq "$want" ] || fail "$*: exit status $status, expected $want" "$stderr"
}

# ok COMMAND...: it succeeds and says nothing.
ok() {
	exits 0 "$@" || return
	[ -z "$stderr" ] || fail "$*: unexpected message:" "$stderr"
}

# says PATTERN: standard error is one line, which matches the shell pattern.
says() {
	# shellcheck disable=SC2053
	[[ $stderr == $1 && $stderr != *$'\n'* ]] || fail "expected one line like: $1" "found: $stderr"
}

# mentions TEXT...: each occurs somewhere on standard error.
mentions() {
	local text
	for text; do
		[[ $stderr == *"$text"* ]] || fail "expected a message with: $text" "found: $stderr" || return
	done
}

# warns PATTERN TOOL ARGUMENT...: it succeeds with one warning, which contains the pattern.
warns() {
	local pattern=$1
	shift
	exits 0 "$@" || return
	says "$1: warning: *$pattern*"
}

# notes PATTERN TOOL ARGUMENT...: it succeeds under --strict with one note, which contains the pattern.
notes() {
	exits 0 "$2" --strict "${@:3}" || return
	says "$2: note: *$1*"
}

# closes_with READ EMPTY SKIPPED SALVAGED: standard error ends with this count, which is taken off it.
closes_with() {
	local total=$(($1 + $2 + $3 + $4)) last=${stderr##*$'\n'} noun=inputs
	[ "$total" -ne 1 ] || noun=input
	same "${last#prof-*: }" "$total $noun: $1 read, $2 empty, $3 skipped, $4 salvaged" || return
	stderr=${stderr%$'\n'*}
}

# loses PATTERN 'READ EMPTY SKIPPED SALVAGED' TOOL ARGUMENT...: as warns, and that count follows.
loses() {
	exits 0 "${@:3}" || return
	# shellcheck disable=SC2086 # four words
	closes_with $2 || return
	says "$3: warning: *$1*"
}

# refuses PATTERN TOOL ARGUMENT...: it exits with 1 and one message, the pattern.
refuses() {
	local pattern=$1
	shift
	exits 1 "$@" || return
	says "$1: $pattern"
}

# same ACTUAL EXPECTED
same() {
	[ "$1" = "$2" ] && return
	diff -u <(put "$2") <(put "$1") >&2
	return 1
}

# agree WANT GOT: two files are equal, and not empty.
agree() {
	[ -s "$1" ] || fail "nothing in $1" || return
	cmp -s "$1" "$2" || fail "$(diff "$1" "$2" | cut -c 1-900 | head -n 20)" \
		"differences in: $(comm -3 "$1" "$2" | awk '{ print $1 }' | sort -u | tr '\n' ' ')"
}

# prints LINE...: $output is exactly these lines. A space stands for a tab.
prints() {
	local IFS=$'\n'
	local want="$*"
	same "$output" "${want// /$'\t'}"
}

# prints_set LINE...: the same, in any order.
prints_set() { same "$(sort <<<"$output")" "$(put "$@" | tr ' ' '\t' | sort)"; }

# includes LINE...: $output has each of these lines.
includes() {
	local line
	for line; do
		[[ $'\n'$output$'\n' == *$'\n'"${line// /$'\t'}"$'\n'* ]] || fail "no line: $line" "in:" "$output" || return
	done
}

# only TYPE: narrow $output to the lines of one type.
only() { output=$(awk -v type="$1" '$2 == type' <<<"$output"); }

# functions_are NAME...: the func lines of $output have just these names.
functions_are() { same "$(awk '$2 == "func" { print $1 }' <<<"$output" | sort -u)" "$(put "$@" | sort)"; }

# ends_in_error: the last line of $output is an error line.
ends_in_error() {
	[[ ${output##*$'\n'} == $'-\terror\t-\t-\t-\t'?* ]] || fail "no error line ends:" "$output"
}

# command_for TOOL: leave in $cmd the shortest command that runs it on a sample profile.
command_for() {
	cmd=("$1")
	case $1 in
	prof-reshape) cmd+=(--flatten) ;;
	prof-rename) cmd+=(-s 's/^/_/') ;;
	prof-scale) cmd+=(2) ;;
	prof-top) cmd+=(-n 1000000) ;;
	esac
}

# meanwhile ACTION ARGUMENT...: decode into "got", and run the shell command once the first output has come.
meanwhile() {
	prof-decode -j 1 "${@:2}" | {
		dd bs=1 count=1 2>/dev/null
		sh -c "$1"
		cat
	} >got
}

# on_terminal COMMAND: leave in $output what the shell command shows on a terminal.
on_terminal() {
	need_script
	output=$(env -u NO_COLOR -u COLUMNS TERM=xterm SHELL=/bin/sh script -qec "$1" /dev/null </dev/null | tr -d '\r')
}

# untraced COMMAND...: run a long loop without the trap that bats springs on every command.
untraced() (
	trap - DEBUG
	"$@"
)

# Bytes

# le FILE OFFSET SIZE: a little-endian number below 2^63.
le() {
	local byte n=0 bits=0
	for byte in $(od -An -v -tu1 -j "$2" -N "$3" "$1"); do
		n=$((n | byte << bits)) bits=$((bits + 8))
	done
	echo "$n"
}

version_of() { le "$1" 8 4; }
flags_of() { printf '0x%08x\n' "$(le "$1" 12 4)"; }

# bytes FILE OFFSET SIZE
bytes() { dd if="$1" ibs=1 skip="$2" count="$3" 2>/dev/null; }

# poke FILE OFFSET BYTES: overwrite with bytes given as for printf %b.
poke() { printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null; }

# words NUMBER...: eight bytes for each, little-endian unless $endian is "big".
words() {
	local n bits byte text='' order='0 8 16 24 32 40 48 56'
	[ "${endian-}" != big ] || order='56 48 40 32 24 16 8 0'
	for n; do
		for bits in $order; do
			printf -v byte '\\x%02x' $((n >> bits & 255))
			text+=$byte
		done
	done
	printf '%b' "$text"
}

# doubled N FILE: 2^N copies of the file, end to end.
doubled() {
	local i work=$BATS_TEST_TMPDIR/doubled
	cat "$2" >"$work"
	for ((i = 0; i < $1; i++)); do
		cat "$work" "$work" >"$work.next" && mv "$work.next" "$work"
	done
	cat "$work" && rm "$work"
}

# md5 NAME: LLVM's hash of a name, the first 8 bytes of the digest read as little-endian.
md5() {
	local d
	d=$(printf %s "$1" | md5sum)
	echo "0x${d:14:2}${d:12:2}${d:10:2}${d:8:2}${d:6:2}${d:4:2}${d:2:2}${d:0:2}"
}

# What the machine has

need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

need_script() { [[ $(script --version 2>&1) == *util-linux* ]] || skip "util-linux's script is not installed"; }

# need_no_emulator REASON
need_no_emulator() { [[ ${PROF_SANITIZED-} != qemu-* ]] || skip "under qemu-user, $1"; }

# For the tests tagged "corpus", which t/run leaves out when there is none.
need_corpus() {
	[ -n "${PROF_CORPUS:-}" ] || skip "PROF_CORPUS does not name a corpus"
	[ -d "$PROF_CORPUS/instr" ] || fail "PROF_CORPUS=$PROF_CORPUS has no instr directory"
}

# find_llvm RELEASE TOOL: leave its path in $llvm_tool.
find_llvm() {
	llvm_tool=${LLVM_ROOT:-}/$1/bin/$2
	[[ -n ${LLVM_ROOT:-} && -x $llvm_tool ]] || { hash "$2-$1" 2>/dev/null && llvm_tool=${BASH_CMDS[$2-$1]}; }
}

# need_llvm RELEASE [TOOL...]: llvm-profdata, and any others named.
need_llvm() {
	local tool
	for tool in llvm-profdata "${@:2}"; do
		find_llvm "$1" "$tool" || skip "$tool $1 is neither under LLVM_ROOT nor on PATH"
	done
}

# llvm RELEASE TOOL ARGUMENT...
llvm() { find_llvm "$1" "$2" && "$llvm_tool" "${@:3}"; }

# llvm_facts RELEASE FILE: what that release reads in a profile.
llvm_facts() { llvm "$1" llvm-profdata merge -j 1 --text -o - "$2" | text_facts -; }

# Facts: what lines and LLVM's text can both say, sorted, so that the two can be compared.
# They are lines without traits, but with a "sites" line for each kind of value. A target with no
# name is "?", as is every vtable, since LLVM's text leaves their names out by default.

# A decimal number as a hash, exactly.
AWK_HEX='function hex(decimal,    limb, i, j, carry) {
	for (i = 1; i <= length(decimal); i++) {
		carry = substr(decimal, i, 1) + 0
		for (j = 0; j < 4; j++) {
			carry += limb[j] * 10
			limb[j] = carry % 65536
			carry = int(carry / 65536)
		}
	}
	return sprintf("0x%04x%04x%04x%04x", limb[3], limb[2], limb[1], limb[0])
}'

# text_facts FILE: an independent reader of LLVM's text. With OLD_NAMES=1, IR-level file:f is file;f.
text_facts() {
	awk "$AWK_HEX"'
	function spell(name) {
		if (old && ir)
			sub(/:/, ";", name)
		gsub(/ /, "%20", name)
		return name
	}
	function take() { return item[++at] }
	function traces(    n, weight, names, count, i, line) {
		n = take()
		take()
		while (n-- > 0) {
			weight = take()
			count = split(take(), names, ",")
			for (line = ""; ++i < count;)
				line = line " " spell(names[i])
			print "- trace", weight line
			i = 0
		}
	}
	function values(name, hash,    kind, sites, site, n, pair, target) {
		kind = KIND[take() + 1]
		sites = take() + 0
		print name, "sites", hash, kind "=" sites
		for (site = 0; site < sites; site++)
			for (n = take() + 0; n > 0; n--) {
				match(pair = take(), /:[0-9]+$/)
				target = substr(pair, 1, RSTART - 1)
				if (kind == "vtable" || target == "** External Symbol **")
					target = "?"
				print name, kind, hash, site, substr(pair, RSTART + 1), spell(target)
			}
	}
	function record(    name, hash, n, line, byte) {
		name = spell(take())
		hash = hex(take())
		for (n = take() + 0; n > 0; n--)
			line = line " " take()
		print name, "func", hash line
		if (item[at + 1] ~ /^\$[0-9]+$/) {
			line = "0x"
			for (n = substr(take(), 2) + 0; n > 0; n--) {
				byte = substr(take(), 3)
				line = line (length(byte) < 2 ? "0" : "") byte
			}
			print name, "bitmap", hash, line
		}
		if (item[at + 1] ~ /^[0-9]+$/)
			for (n = take() + 0; n > 0; n--)
				values(name, hash)
	}
	!/^(#|$)/ { item[++items] = $0 }
	END {
		split("icall memop vtable", KIND)
		while (item[at + 1] ~ /^:/)
			if (take() ~ /^:(cs)?ir$/)
				ir = 1
			else if (item[at] == ":temporal_prof_traces")
				traces()
		while (at < items)
			record()
	}' old="${OLD_NAMES:-0}" "$1" | sort
}

# line_facts: the facts in the lines on standard input.
line_facts() {
	awk '
	function from(i,    s) {
		for (; i <= NF; i++)
			s = s " " $i
		return s
	}
	$2 == "func" {
		print $1, $2, $3 from(5)
		for (n = split($4, trait, ","); n > 0; n--)
			if (trait[n] ~ /^(icall|memop|vtable)=/)
				print $1, "sites", $3, trait[n]
	}
	$2 ~ /^(icall|memop|vtable)$/ { print $1, $2, $3, $4, $5, ($2 == "vtable" || $6 ~ /^0x/ ? "?" : $6) }
	$2 == "bitmap" { print $1, $2, $3, $4 }
	$2 == "trace" { print $1, $2 from(5) }' | sort
}

# Seeded input. The generator is our own so that every awk draws the same numbers.

AWK_RANDOM='function pick(n) { seed = (seed * 48271 + 11) % 2147483647; return int(seed / 7) % n }'

# shuffle SEED
shuffle() {
	awk -v seed="$1" "$AWK_RANDOM"'
	{ j = pick(NR) + 1; line[NR] = line[j]; line[j] = $0 }
	END { for (i = 1; i <= NR; i++) print line[i] }'
}
