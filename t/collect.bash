# For the tests of prof-collect: `load ../collect`, after the helpers.
# shellcheck shell=bash

# arrive PATH...: a copy of one run at each.
arrive() {
	local path
	for path; do
		[ -d "${path%/*}" ] || mkdir -p "${path%/*}"
		cat "$RUN" >"$path"
	done
}

# holds N TOTAL: it is N times that run.
holds() {
	local want=$BATS_TEST_TMPDIR/times-$1
	[ -e "$want" ] || prof-encode -o "$want" -w "$1,$RUN"
	cmp "$want" "$2"
}

# files_are DIRECTORY PATH...: just these are below it, hidden ones included.
files_are() { same "$(cd "$1" && find . ! -type d | cut -c 3- | sort)" "$(put "${@:2}" | sort)"; }

# traced STRACE-ARGUMENT...: into the file "trace". The leak checker cannot work under strace.
traced() { ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 strace -qq -o "$BATS_TEST_TMPDIR/trace" "$@"; }

need_strace() {
	need strace
	need_no_emulator 'strace sees the emulator'
}
