#!/usr/bin/env bats
# --cs in prof-top and prof-diff.

load ../helpers

I22=$INSTR/llvm-22

# Leaves a.profdata and b.profdata: one first round, and second rounds of different work.
two_rounds() {
	need_llvm 22 clang
	cat >app.c <<-'END'
		volatile int sink;
		static void step(int n) { if (n % 3) sink++; else sink = n; }
		__attribute__((noinline)) void up(int n) { for (int i = 0; i < n; i++) step(i); }
		__attribute__((noinline)) void down(int n) { while (n--) step(3 * n); }
		int main(int argc, char **argv) { up(argc > 1 ? 10 : 900); down(100 * argc); }
	END
	llvm 22 clang -O2 -fprofile-generate -o first app.c
	LLVM_PROFILE_FILE=first.profraw ./first
	llvm 22 llvm-profdata merge -o first.profdata first.profraw
	llvm 22 clang -O2 -fprofile-use=first.profdata -fcs-profile-generate -o second app.c
	LLVM_PROFILE_FILE=a.profraw ./second
	LLVM_PROFILE_FILE=b.profraw ./second other
	llvm 22 llvm-profdata merge -o a.profdata first.profdata a.profraw
	llvm 22 llvm-profdata merge -o b.profdata first.profdata b.profraw
}

@test "second round: prof-top sums what LLVM shows with --showcs" {
	two_rounds
	ok prof-top --cs b.profdata
	same "$(awk '!/^#/ { print $4, $1 }' <<<"$output" | sort)" "$(
		llvm 22 llvm-profdata show --showcs --all-functions --counts b.profdata | tr -d '[],:' |
			awk '/^  [^ ]/ { name = $1 } /Block counts/ { for (i = 3; i <= NF; i++) sum[name] += $i }
				END { for (name in sum) print name, sum[name] }' | sort
	)"
	same "$(prof-top b.profdata)" "$(prof-top first.profdata)"
}

@test "second round: prof-diff gives LLVM's overlap --cs, or a note without it" {
	local figure
	two_rounds
	# Given both rounds, LLVM adds the first one's counts in, and passes 100%.
	figure=$(llvm 22 llvm-profdata overlap --cs {a,b}.profraw | awk '/Edge profile overlap:/ { print $NF }')
	ok prof-diff --cs {a,b}.profdata
	includes "similarity $figure"
	same "$(awk '$5 == "up" { print $1 }' <<<"$output")" lost
	exits 1 prof-diff --cs --min-similarity 90 {a,b}.profdata
	notes "are $figure similar; --cs compares them" prof-diff --min-similarity 100 {a,b}.profdata
	prints 'similarity 100.000%'
	ok prof-diff a.profdata a.profdata
}

@test "second round: new hashes and new names" {
	put 'f func 0x1 ir,cs 5' 'f func 0x1000000000000001 ir,cs 1 2' >a
	put 'f func 0x1 ir,cs 5' 'f func 0x1000000000000002 ir,cs 1 2' >b
	put 'f func 0x1 ir,cs 5' 'g func 0x1000000000000001 ir,cs 1 2' >c
	notes 'are 0.000% similar' prof-diff a b
	ok prof-diff --cs a b
	prints 'similarity 0.000%' 'rehashed +0.000% 100.000% 100.000% f'
	ok prof-diff --cs --renames a c
	prints 'f g'
}

@test "second round: --cs needs such counters" {
	refuses 'the input has no context-sensitive counters; *' prof-top --cs "$I22/ir.profdata"
	refuses 'the first profile has no context-sensitive *' prof-diff --cs "$I22"/{ir,cs-sum}.profdata
	refuses 'the second profile has no context-sensitive *' prof-diff --cs "$I22"/{cs-sum,ir}.profdata
	exits 2 prof-top --cs --by self "$I22/cs-sum.profdata"
}
