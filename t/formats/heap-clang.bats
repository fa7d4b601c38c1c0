#!/usr/bin/env bats
# Heap profiles from end to end: real programs, and the hints that clang takes from our files.

load ../helpers
load ../heap

DEBUG=(-O1 -gmlt -fdebug-info-for-profiling)

# instrument RELEASE CLANG-ARGUMENT...
instrument() {
	llvm "$1" clang --driver-mode=g++ "${DEBUG[@]}" -fmemory-profile -fno-omit-frame-pointer \
		-mno-omit-leaf-frame-pointer -fno-optimize-sibling-calls -Wl,--build-id "${@:2}"
}

# record PROGRAM: run it, leaving run.memprofraw.
record() {
	MEMPROF_OPTIONS=log_path=dump "./$1"
	mv dump.* run.memprofraw
}

# hints RELEASE PROFILE [SOURCE]: each function with a `new` that clang gives one class, and that class.
hints() {
	local option=-fmemory-profile-use
	[ "$1" -gt 16 ] || option=-fprofile-use
	llvm "$1" clang --driver-mode=g++ "${DEBUG[@]}" "$option=$2" -S -emit-llvm -o hinted.ll "${3:-$COOKBOOK/basic.cpp}" || return
	awk '
	/^define/ { match($0, /@[^(]+/); name = substr($0, RSTART + 1, RLENGTH - 1) }
	/call .*@_Znam\(/ && match($0, / #[0-9]+/) { group[name] = substr($0, RSTART + 1, RLENGTH - 1) }
	/^attributes/ && match($0, /"memprof"="(not)?cold"/) { class[$2] = substr($0, RSTART + 11, RLENGTH - 12) }
	END { for (name in group) if (group[name] in class) print name, class[group[name]] }' hinted.ll | sort
}

# archive_is_cold RELEASE PROFILE. The class of make_buffer depends on its caller, which takes call sites.
archive_is_cold() {
	same "$(hints "$@" | grep -v "$SCRATCH notcold")" "$ARCHIVE cold"
	grep -q '!memprof ' hinted.ll
	grep -q "call .*@$BUFFER(.*!callsite " hinted.ll
}

# accepts RELEASE VERSION...: from the run of release 22 with its four fields, by way of lines.
accepts() {
	local version
	need_llvm "$1" clang
	for version in "${@:2}"; do
		prof-decode "$BASIC.v4.profdata" | prof-encode --llvm "$1" --memprof-version "$version" -o out
		[[ $(versions_of out) == *" V$version" ]]
		archive_is_cold "$1" out
	done
}

# converted FILE RELEASE
converted() {
	need_llvm "$2" clang
	prof-encode --llvm "$2" -o out "$1"
	archive_is_cold "$2" out
}

# live RELEASE: a fresh run gives that release's records, and an edit of one line changes its hint.
live() {
	need_llvm "$1" clang
	need_symbolizer
	instrument "$1" -fno-pie -no-pie -Wl,-z,noseparate-code -o alias "$HEAP/src/alias.cpp"
	record alias
	llvm "$1" llvm-profdata show --memory run.memprofraw --profiled-binary alias | memory_facts >want
	prof-decode -b alias run.memprofraw >lines
	heap_facts <lines >got
	agree want got
	grep -q _ZN3BoxC2Ev lines

	prof-encode -o plain lines
	same "$(hints "$1" plain "$HEAP/src/alias.cpp" | grep make_log)" '_Z8make_logv notcold'
	# Release 16 judges by MinLifetime, which is filled in again from the average.
	awk '$1 ~ /make_log/ { $4 = "-"; $7 = 300000; $8 = 0 } 1' lines | prof-encode --llvm "$1" -o edited
	same "$(hints "$1" edited "$HEAP/src/alias.cpp" | grep -v ' notcold')" '_Z8make_logv cold'
}

@test "heap clang 16: make_archive is cold in version 0" { accepts 16 0; }
@test "heap clang 19: make_archive is cold in versions 0 to 3" { accepts 19 0 1 2 3; }
@test "heap clang 22: make_archive is cold in versions 2 to 4" { accepts 22 2 3 4; }

@test "heap clang 22: version 0 of release 19 is upgraded" { converted "$HEAP/llvm-19/basic.v0.profdata" 22; }
@test "heap clang 22: a file of release 15, which has no densities, is upgraded" { converted "$HEAP/llvm-15/basic.v0.profdata" 22; }
@test "heap clang 19: version 4 is taken down" { converted "$BASIC.v4.profdata" 19; }
@test "heap clang 16: a file of release 15 gets the longer schema" { converted "$HEAP/llvm-15/basic.v0.profdata" 16; }

@test "heap clang 16: a fresh run has LLVM's records, aliases too, and awk turns a line cold" { live 16; }
@test "heap clang 19: a fresh run has LLVM's records, aliases too, and awk turns a line cold" { live 19; }
@test "heap clang 22: a fresh run has LLVM's records, aliases too, and awk turns a line cold" { live 22; }

@test "heap clang 22: an edit by name turns an allocation of an indexed file cold" {
	need_llvm 22 clang
	same "$(hints 22 "$BASIC-short.v3.profdata" | grep "$ARCHIVE")" "$ARCHIVE notcold"
	prof-decode -b "$BASIC.exe" "$BASIC-short.v3.profdata" | awk '$1 ~ /make_archive/ { $7 = 200000 } 1' | prof-encode -o out
	same "$(hints 22 out | grep ' cold')" "$ARCHIVE cold"
}

@test "heap clang 22: one file serves for counters and for hints" {
	need_llvm 22 clang
	prof-encode -o out "$BASIC.profraw" "$BASIC.v3.profdata"
	archive_is_cold 22 out
	llvm 22 clang --driver-mode=g++ -O1 -fprofile-use=out -S -emit-llvm -o counted.ll "$COOKBOOK/basic.cpp"
	grep -q '"function_entry_count", i64 20}' counted.ll
}

@test "heap clang 22: a shared library gets its frames from a second -b" {
	need_llvm 22 clang
	need_symbolizer
	instrument 22 -fPIC -c -o plugin.o "$HEAP/src/plugin.cpp"
	llvm 22 clang -shared -Wl,--build-id -o libplugin.so plugin.o
	instrument 22 -fPIE -pie -o host "$HEAP/src/host.cpp" "$PWD/libplugin.so"
	record host

	exits 0 prof-decode -b host run.memprofraw
	same "$(awk '$6 == 72 { print $1, $3 }' <<<"$output")" 'main .:1/12'
	exits 0 prof-decode -b libplugin.so -b host run.memprofraw
	same "$(awk '$6 == 72 { print $1, $3 }' <<<"$output")" 'plugin_alloc main:1/12,.:1/10'

	awk '$6 == 72 { $7 = 200000; $8 = 0; print }' <<<"$output" | prof-encode -o out
	same "$(hints 22 out "$HEAP/src/plugin.cpp")" 'plugin_alloc cold'
}
