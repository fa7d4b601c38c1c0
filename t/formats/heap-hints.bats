#!/usr/bin/env bats
# The values that clang 22 passes to operator new, and what a merge or a smaller file does to them.

load ../helpers
load ../heap

# values PROFILE [CLANG-ARGUMENT...]: the hints of make_archive, make_scratch and make_buffer.
values() {
	llvm 22 clang --driver-mode=g++ -O1 -gmlt -fdebug-info-for-profiling -fmemory-profile-use="$1" \
		-mllvm -optimize-hot-cold-new "${@:2}" -S -emit-llvm -o - "$COOKBOOK/basic.cpp" |
		sed -n 's/.*@_Znam12__hot_cold_t(.*i8 \([-0-9]*\)).*/\1/p' |
		awk '{ print ($1 + 256) % 256 }' | xargs
}

# The file "long" is a run in which two stacks are cold; in "short" their blocks live a second.
two_runs() {
	prof-decode -b "$BASIC.exe" "$BASIC.v4.profdata" >long
	awk '$2 == "alloc" && $7 > 1000 { $7 = 1000 } 1' long >short
}

@test "heap hints: cold is 1, not cold 128, mixed 222, and hot 254 on request" {
	need_llvm 22 clang
	ok prof-encode -o out "$BASIC.v4.profdata"
	same "$(values out)" '1 128 222'
	same "$(values out -mllvm -memprof-use-hot-hints)" '1 254 222'
}

@test "heap hints: --memprof-minimal gives the same ones from a smaller file" {
	need_llvm 22 clang
	need_symbolizer
	ok prof-encode --llvm 22 -b "$BASIC.exe" -o full "$BASIC.memprofraw"
	ok prof-encode --llvm 22 -b "$BASIC.exe" --memprof-minimal -o small "$BASIC.memprofraw"
	same "$(schema_of small)" '1 5 10 23'
	[ "$(wc -c <small)" -lt "$(wc -c <full)" ]
	same "$(values full -mllvm -memprof-use-hot-hints)" '1 254 222'
	same "$(values small -mllvm -memprof-use-hot-hints)" '1 254 222'
	same "$(values small)" '1 128 222'
}

@test "heap hints: --memprof-minimal is refused for version 0, and --memprof still names the version" {
	refuses '--memprof-minimal needs*LLVM 19*' prof-encode --llvm 18 --memprof-minimal -o out "$BASIC.v4.profdata"
	ok prof-encode --memprof 3 -o out "$BASIC.v4.profdata"
	[[ $(versions_of out) == *' V3' ]]
}

@test "heap hints: a short run takes the cold hints away unless it has fewer bytes, with a note" {
	need_llvm 22 clang
	two_runs
	notes '2 heap stacks are cold in one run and not in another*no cold hint*leave out' prof-encode -o out long short short
	exits 0 prof-data merge -o other long short
	says '*note: 2 heap stacks are cold in one run*'
	same "$(values out)" '128 128 128'
	awk '$2 == "alloc" { $6 *= 2 } 1' long >larger
	notes 'may give no cold hint' prof-encode -o out larger short short
	same "$(values out)" '1 128 222'
}

@test "heap hints: every way of merging gives the note once" {
	two_runs
	notes '2 heap stacks*no cold hint' prof-merge long short
	notes '2 heap stacks*no cold hint' prof-top long short
	notes '2 heap stacks*the average decides' prof-merge --sum-heap long short
	cat long short | tr ' ' '\t' | sort >sorted
	notes '2 heap stacks' prof-merge --sorted sorted
}

@test "heap hints: runs that agree on what is cold draw no note" {
	two_runs
	ok prof-merge long long
	awk '$2 == "alloc" { $8 = 500 } 1' short >warm
	ok prof-merge short warm
}
