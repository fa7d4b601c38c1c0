#!/usr/bin/env bats
# prof-encode --supplement: functions that the counters missed, and the samples saw.

load ../helpers

ZEROS='0 0 0 0 0 0 0 0 0 0'

# counters LINE...: with a hot threshold of 10^9 and a cold one of 10^5.
counters() { put 'busy func 0x1 ir,v13 1000000000 100000' "$@" >counters; }

# samples LINE...: LLVM's text, with thresholds of 10^6 and at most 100.
samples() { put busy:1:1 ' 1: 1000000' ' 2: 1000000' ' 3: 100' "$@" >samples; }

# supplemented: leave the lines of the result in $output.
supplemented() {
	ok prof-encode --supplement samples -o ours counters
	ok prof-decode ours
}

# marks_are 'NAME MARK'...
marks_are() { same "$(prof-decode ours | awk 'sub(/.*,/, "", $4) && $4 ~ /hot|warm/ { print $1, $4 }' | sort)" "$(put "$@")"; }

# as_llvm: llvm-profdata makes the same of these two files.
as_llvm() {
	need_llvm 22
	prof-encode -o plain counters
	llvm 22 llvm-profdata merge --supplement-instr-with-sample=samples -o theirs plain
	same "$(llvm_facts 22 ours)" "$(llvm_facts 22 theirs)"
}

# unique FILE: the suffix of -funique-internal-linkage-names, as clang makes it.
unique() {
	echo 'static int f(void) { return 0; } int (*p)(void) = f;' >"$1"
	llvm 22 clang -funique-internal-linkage-names -S -emit-llvm -o - "$1" | grep -om1 '\.__uniq\.[0-9]*'
}

@test "supplement: the samples' thresholds choose between hot, warm and no change" {
	counters {h,w,c,unseen}" func 0x1 ir $ZEROS"
	samples h:1:1 ' 1: 1000000' w:1:1 ' 1: 100' c:9999999:9999999 ' 1: 1'
	supplemented
	marks_are 'h hot' 'w warm'
	as_llvm
}

@test "supplement: only cold functions with ten counters, one hash and no mark change" {
	counters "nine func 0x1 ir ${ZEROS#0 }" "twice func 0x"{1,2}" ir $ZEROS" "marked func 0x1 ir,warm $ZEROS" \
		"at func 0x1 ir 100000 $ZEROS" "above func 0x1 ir 100001 $ZEROS"
	samples {nine,twice,marked,at,above}$':1:1\n 1: 1000000'
	supplemented
	marks_are 'at hot' 'marked warm'
	as_llvm
}

@test "supplement: up to 70% of zeros, counters and values are scaled to three times the threshold" {
	counters {h,w}' func 0x1 ir,icall=1,memop=1 7 2 1 0 0 0 0 0 0 0' 'h icall 0x1 0 2 busy' 'h memop 0x1 0 1 8' \
		'sparse func 0x1 ir 7 2 0 0 0 0 0 0 0 0'
	samples {h,sparse}$':1:1\n 1: 1000000' w:1:1 ' 1: 100'
	supplemented
	includes "h func $H1 ir,v13,icall=1,memop=1 3000000000 857142857 428571428 0 0 0 0 0 0 0" \
		"h icall $H1 0 857142857 busy" "h memop $H1 0 428571428 8" \
		"w func $H1 ir,v13,icall=1,memop=1 300000 85714 42857 0 0 0 0 0 0 0"
	marks_are 'sparse hot'
	as_llvm
}

@test "supplement: inlined copies add up, and those without counters count for their caller" {
	counters {outer,inner,host,summed}" func 0x1 ir $ZEROS"
	samples outer:1:1 ' 1: 0' ' 2: inner:1' '  1: 1000000' host:1:1 ' 1: 0' ' 2: early:1' '  1: 1000000' \
		big:1:1 ' '{3,4}$': summed:1\n  1: 500000' ' 5: 200000000'
	supplemented
	marks_are 'host hot' 'inner hot' 'summed hot'
	as_llvm
}

@test "supplement: the heads of a function's contexts add up" {
	counters {f,g}" func 0x1 ir $ZEROS"
	put '[busy]:1:1' ' 1: 1000000' ' 2: 100' '[busy:'{1,2}$' @ f]:1:500000\n 1: 50' '[busy:1 @ g]:1:500000' ' 1: 100' >samples
	supplemented
	marks_are 'f hot' 'g warm'
	as_llvm
}

@test "supplement: a static function matches its symbol, unless another has a claim" {
	counters {'dir/a.c;s','a.cpp;g',g,'b.c;g','a.c;twin','b.cc;twin'}" func 0x1 ir $ZEROS"
	samples {s,g,twin}$':1:1\n 1: 1000000'
	warns 'did not use the samples of 1 name that static functions of several files share, such as twin' \
		prof-encode --supplement samples -o ours counters
	marks_are 'dir/a.c;s hot' 'g hot'
	tac counters | prof-encode --supplement samples | cmp ours -
	as_llvm
}

@test "supplement: either build may have unique names for static functions" {
	need_llvm 22 clang
	local a b counted
	a=$(unique a.c) b=$(unique b.c)
	for counted in '' "$a"; do
		counters "a.c;f$counted func 0x1 ir $ZEROS" "b.c;f${counted:+$b} func 0x1 ir $ZEROS"
		samples "f$a:1:1" ' 1: 1000000' "f$b:1:1" ' 1: 100'
		supplemented
		marks_are "a.c;f$counted hot" "b.c;f${counted:+$b} warm"
		as_llvm
		prof-encode --md5 samples | prof-encode --supplement - counters | cmp ours -
	done
	counters "a.c;f$a func 0x1 ir $ZEROS"
	samples f:1:1 ' 1: 1000000'
	supplemented
	marks_are "a.c;f$a hot"
	as_llvm
}

@test "supplement: hashed samples, any file suffix and the old spelling all match" {
	put {f,'a.cxx;g'}" func 0x1 ir $ZEROS" | prof-encode --llvm 16 -o counters
	put {f,g}' line . 1 5' | prof-encode --md5 -o samples
	supplemented
	marks_are 'a.cxx;g hot' 'f hot'
}

@test "supplement: a directory of samples is added up, without the output" {
	counters "f func 0x1 ir $ZEROS"
	mkdir fleet
	put 'busy line . 1 1000' 'f line . 1 1' >fleet/a
	put 'f line . 1 999' >fleet/b
	echo damaged >fleet/out
	ok prof-encode --supplement fleet -o fleet/out counters
	mv fleet/out ours
	marks_are 'f hot'
}

@test "supplement: a mark in a front-end profile draws a warning" {
	put "f func 0x1 fe $ZEROS" >counters
	warns 'marked 1 function of a front-end profile' prof-encode --supplement - -o ours counters <<<'f line . 1 5'
}

@test "supplement: profiles of the wrong kind are refused" {
	counters
	samples
	refuses 'the supplement has no samples' prof-encode --supplement counters -o out counters
	refuses 'only counters can be supplemented, and the input has samples' prof-encode --supplement samples -o out samples
	refuses 'absent: No such file or directory' prof-encode --supplement absent -o out counters
	exits 2 prof-encode --supplement samples --supplement samples -o out counters
	[ ! -e out ]
}

@test "supplement: clang takes a function that never ran for cold, and then for hot" {
	need_llvm 22 clang
	cat >app.c <<-'EOF'
		volatile int sum;
		#define TWO(n) if (x & n) sum += n; if (x & 2 * n) sum -= n;
		__attribute__((noinline)) static void rare(int x) { TWO(1) TWO(4) TWO(16) TWO(64) TWO(256) TWO(1024) }
		int main(int argc, char **argv) { while (sum < 10000) sum++; if (argc > 1) rare(argc); }
	EOF
	llvm 22 clang -O2 -fprofile-generate -o app app.c
	LLVM_PROFILE_FILE=counters ./app
	put 'rare line . 1 1000' >samples
	prof-encode -o plain counters
	supplemented
	llvm 22 clang -O2 -Werror -fprofile-use=plain -S -o - app.c | grep -F .text.unlikely.
	llvm 22 clang -O2 -Werror -fprofile-use=ours -ffunction-sections -S -o - app.c | grep -F .text.hot.rare
}
