#!/usr/bin/env bats
# prof-graft.

load ../helpers

# grafts: the files old and new, with no warning.
grafts() { notes 'kept *' prof-graft old new; }

@test "graft: keeps what fits, scales what changed or is new, and drops what is gone" {
	put 'same func 0x1 ir 500 100' 'edited func 0x2 ir 200 100' 'gone func 0x3 ir 100' >old
	put 'same func 0x1 ir 4 2' 'edited func 0x4 ir 3 0 1' 'added func 0x5 ir 7 7' >new
	notes 'kept 60.000%, replaced 30.000% and lost 10.000% of the old counts; * by 100' prof-graft old new
	prints_set 'same func 0x0000000000000001 ir 500 100' 'edited func 0x0000000000000004 ir 300 0 100' \
		'added func 0x0000000000000005 ir 700 700'
}

@test "graft: an equal hash is not enough" {
	put 'base func 0x1 ir 1000' 'longer func 0x2 ir 5' 'sites func 0x3 ir,icall=1 5' 'woken func 0x4 ir 0' \
		'mcdc func 0x5 ir 5' 'mcdc bitmap 0x5 0x01' >old
	put 'base func 0x1 ir 100' 'longer func 0x2 ir 1 2' 'sites func 0x3 ir,icall=2 3' 'woken func 0x4 ir 4' \
		'mcdc func 0x5 ir 6' 'mcdc bitmap 0x5 0x0102' >new
	grafts
	includes 'longer func 0x0000000000000002 ir 10 20' 'sites func 0x0000000000000003 ir,icall=2 30' \
		'woken func 0x0000000000000004 ir 40' 'mcdc func 0x0000000000000005 ir 60'
}

@test "graft: across releases, traits are the new ones, and counts in other proportions are replaced" {
	put 'a.c;f func 0x1 ir,v13 9000 1000' 'g func 0x2 ir,v13 900 100' 'h func 0x3 ir,v13 9900 100 0' >old
	put 'a.c:f func 0x1 ir,raw8 89 11' 'g func 0x2 ir,raw8 1 9' 'h func 0x3 ir,raw8 99 0 1' >new
	grafts
	prints_set 'a.c;f func 0x0000000000000001 ir,raw8 9000 1000' 'g func 0x0000000000000002 ir,raw8 100 900' \
		'h func 0x0000000000000003 ir,raw8 9900 0 100'
	put 'a.c:f func 0x1 ir,raw8 89 11' 'h func 0x3 ir,raw8 0 0 1' >barely
	notes 'kept *' prof-graft old barely
	includes 'h func 0x0000000000000003 ir,raw8 9900 100 0'
	sed -i 's/raw8/raw10/' new
	grafts
	includes 'g func 0x0000000000000002 ir,raw10 900 100'
}

@test "graft: front-end hashes that clang 22 cut still match" {
	put 'f func 0x0123456789abcdef fe,v13 90 10' >old
	put 'f func 0xf123456789abcdef fe,raw8 1 1' >new
	grafts
	prints 'f func 0xf123456789abcdef fe,raw8 90 10'
}

@test "graft: start-up code and a change of workload do not sway the factor" {
	put 'start func 0x1 ir 500' 'work func 0x2 ir 100000' 'batch func 0x3 ir 900000' >old
	put 'start func 0x1 ir 500' 'work func 0x2 ir 100' 'batch func 0x3 ir 1' 'added func 0x4 ir 3' >new
	grafts
	includes 'added func 0x0000000000000004 ir 3000'
}

@test "graft: the factor when nothing that fits has run" {
	put 'idle func 0x1 ir 50' 'f func 0x2 ir 800' >old
	put 'idle func 0x1 ir 0' 'f func 0x3 ir 6 2' >new
	grafts
	prints_set 'idle func 0x0000000000000001 ir 50' 'f func 0x0000000000000003 ir 600 200'
	put 'other func 0x9 ir 10 7' >new
	grafts
	prints 'other func 0x0000000000000009 ir 500 350'
}

@test "graft: coverage is not scaled, and counts stop at the limit" {
	put 'f func 0x1 ir,byte 9' >old
	put 'f func 0x1 ir,byte 1' 'g func 0x2 ir,byte 1' >new
	grafts
	includes 'g func 0x0000000000000002 ir,byte 1'
	put 'f func 0x1 ir 18000000000000000000 18000000000000000000' >old
	put 'f func 0x1 ir 2 2' 'g func 0x2 ir 5' >new
	exits 0 prof-graft old new
	mentions 'overflow in g'
	includes 'g func 0x0000000000000002 ir 18446744073709551613'
}

@test "graft: targets follow renames, deletions and additions" {
	put 'f func 0x1 ir,icall=1,vtable=1 1000' 'a.c;op func 0x2 ir 60 40' 'gone func 0x3 ir 30' \
		'f icall 0x1 0 '{'60 a.c;op','30 gone','10 puts'} 'f vtable 0x1 0 '{'70 _ZTV1A','30 _ZTV1B'} \
		{_ZTV1A,_ZTV1B}' vtname' '- trace - - 1 f gone a.c;op' >old
	put 'f func 0x1 ir,icall=1,vtable=1 100' 'b.c;op func 0x2 ir 5 5' 'added func 0x4 ir 2 0' \
		'f icall 0x1 0 '{'5 b.c;op','2 added'} '_ZTV1A vtname' >new
	grafts
	includes 'b.c;op func 0x0000000000000002 ir 60 40' 'f vtable 0x0000000000000001 0 70 _ZTV1A' \
		'- trace - - 1 f b.c;op'
	[[ $output != *_ZTV1B* ]]
	only icall
	prints_set 'f icall 0x0000000000000001 0 '{'60 b.c;op','10 puts','20 added'}
}

@test "graft: instances of a Rust generic with new hashes are replaced, or named if one did not run" {
	twin=_ZN1a4work17h000000000000000
	put 'f func 0x1 ir 100' "${twin}1E func 0x2 ir 600" "${twin}2E func 0x2 ir 300" >old
	put 'f func 0x1 ir 1' "${twin}3E func 0x2 ir 6" "${twin}4E func 0x2 ir 3" >new
	notes 'replaced 90.000% and lost 0.000%' prof-graft old new
	put 'f func 0x1 ir 1' "${twin}3E func 0x2 ir 0" "${twin}4E func 0x2 ir 3" >new
	exits 0 prof-graft old new
	mentions "warning: ${twin}1E had 60.000% of the counts, but has changed and it or a namesake did not run"
	prints_set 'f func 0x0000000000000001 ir 100' "${twin}4E func 0x0000000000000002 ir 300"
}

@test "graft: a namesake that ran does not hide a changed function that did not" {
	put 'f func 0x1 ir 100' 'f func 0x2 ir 900' >old
	put 'f func 0x1 ir 1' 'f func 0x3 ir 0' >new
	exits 0 prof-graft old new
	mentions 'lost 90.000%' 'warning: f had 90.000%'
}

@test "graft: what did not run is cold only if it was cold before" {
	put 'f func 0x1 ir 250' 'hot func 0x2 ir 750' 'cold func 0x3 ir 0' >old
	put 'f func 0x1 ir 1' 'hot func 0x4 ir 0' 'cold func 0x5 ir 0' 'added func 0x6 ir 0' >new
	exits 0 prof-graft old new
	mentions 'lost 75.000%' 'warning: hot had 75.000% of the counts'
	prints_set 'f func 0x0000000000000001 ir 250' 'cold func 0x0000000000000005 ir 0'
	exits 1 prof-graft --strict -o out old new
	[ ! -e out ]
}

@test "graft: context-sensitive counters have their own factor" {
	put 'f func 0x1 ir,cs 100' 'f func 0x1000000000000001 ir,cs 3000' 'g func 0x1000000000000002 ir,cs 5' >old
	put 'f func 0x1 ir,cs 10' 'f func 0x1000000000000001 ir,cs 10' 'g func 0x1000000000000003 ir,cs 2' >new
	exits 0 prof-graft --strict old new
	includes 'f func 0x1000000000000001 ir,cs 3000' 'g func 0x1000000000000003 ir,cs 600'
	put 'f func 0x1 ir 10' >new
	exits 0 prof-graft old new
	mentions 'lost 100.000% of the old context-sensitive counts'
	prints 'f func 0x0000000000000001 ir 100'
	put 'f func 0x1000000000000001 ir,cs 10' >new
	refuses '*only context-sensitive*' prof-graft -o out old new
}

@test "graft: refuses what it cannot repair" {
	put 'f func 0x1 ir 1' >old
	put 'f func 0x1 ir,entry 1' >new
	refuses '*entry block*' prof-graft -o out old new
	put 'f sample . afdo 5 1' >new
	refuses '*old profile is of the kind "samples"*' prof-graft -o out new new
	put 'f alloc .:1 - 1 1 1 1' >new
	refuses '*new profile is of the kind "heap"*' prof-graft -o out old new
	put '# nothing' >new
	refuses '*new profile has no functions' prof-graft -o out old new
}

@test "graft clang 22 and 16: the result fits an edited program" {
	need_llvm 22 clang
	need_llvm 16 clang
	cat >a.c <<-'END'
		#include <stdlib.h>
		volatile int sink;
		__attribute__((noinline)) static void steady(int i) { if (i % 4) sink++; }
		__attribute__((noinline)) void edited(int i) {
			if (i % 3) sink++;
		#ifdef EDIT
			if (i % 5) sink--;
		#endif
		}
		int main(int argc, char **argv) {
			for (int i = atoi(argv[1]); i > 0; i--) steady(i), edited(i);
		}
	END
	local release use=(-O2 -DEDIT -Werror -fprofile-use=out -S -emit-llvm a.c)
	llvm 22 clang -O2 -fprofile-generate a.c
	LLVM_PROFILE_FILE=old ./a.out 60000
	for release in 22 16; do
		llvm "$release" clang -O2 -DEDIT -fprofile-generate a.c
		LLVM_PROFILE_FILE=$release.profraw ./a.out 600
		prof-encode --llvm "$release" -o out old
		exits 1 llvm "$release" clang "${use[@]}"
		mentions 'hash mismatch'
		prof-graft old "$release.profraw" | prof-encode -o out
		ok llvm "$release" clang "${use[@]}" -mllvm -pgo-warn-missing-function
		grep -q 'branch_weights", i32 15000, i32 45000}' a.ll
		same "$(grep -c '^define.*!prof' a.ll)" 3
		grep -q 'branch_weights", i32 12000, i32 48000}' a.ll
	done
}
