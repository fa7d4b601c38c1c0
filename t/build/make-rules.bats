#!/usr/bin/env bats
# share/make/profpipe.mk, on its example and with the real clang.
# shellcheck disable=SC2016,SC2154 # make expands these; find_llvm sets $llvm_tool

load ../helpers

PROFILE=prof-build/tally.profdata

# project RELEASE: a copy of the example, in a directory with a blank in its name.
project() {
	need_llvm "$1" llvm-cov clang
	compiler=$llvm_tool
	unset MAKEFLAGS MFLAGS MAKELEVEL CC CXX CFLAGS CPPFLAGS LDFLAGS
	mkdir -p 'my work/examples/pgo' && cd 'my work' || return
	cp -R "$TOP/share/make" .
	cp "$TOP"/share/examples/pgo/{Makefile,*.[ch]} examples/pgo
	cd examples/pgo || return
}

build() { make CC="$compiler" "$@"; }

# did STEP...: the steps that $output shows, in order.
did() {
	same "$(awk '/ -c -o / { sub(/.*prof-build\//, ""); sub(/\/.* /, ":"); print; next }
		/\/tally\047 </ { print "run" }
		/^prof-encode/ { print "merge" }' <<<"$output")" "$(put "$@")"
}

# reported_by TOOL: $output has its command, and then llvm-cov 22's report on the example.
reported_by() {
	[ -e theirs ] ||
		llvm 22 llvm-cov report -instr-profile=prof-build/coverage/runs.profdata prof-build/coverage/tally >theirs
	same "$(sed -n "/^[^ ]*$1 /,\$p" <<<"$output" | sed 1d)" "$(<theirs)"
}

# Time stamps can be as coarse as a second. The system's headers must stay older.
age() { find . -type f -exec touch -t "$(printf '%(%Y%m%d%H%M.%S)T' $(($(date +%s) - 3)))" {} +; }

optimises() {
	project "$1"
	PROF_LLVM=23 ok build pgo
	did instrumented:{main,tally}.c run merge pgo:{main,tally}.c
	[[ $output == *"--llvm $1 "* ]]
	same "$(version_of "$PROFILE")" "$2"
	same "$(prof-build/pgo/tally <main.c)" "$(wc <main.c | awk '{ print $1, $2, $3 }')"
	grep -q -a '\.text\.hot' prof-build/pgo/objects/tally.c.o
	"$compiler" -O2 -fprofile-use="$PROFILE" -Werror -S -emit-llvm tally.c
	read -r newlines bytes < <(cat main.c tally.c | wc -l -c)
	grep -q "branch_weights\", i32 $newlines, i32 $((bytes - newlines))}" tally.ll
}

@test "make rules: clang 16 optimises with the training runs" { optimises 16 9; }
@test "make rules: clang 22 optimises with the training runs" { optimises 22 13; }

@test "make rules: only what is out of date is made again" {
	project 19
	ok build
	[[ -x tally && ! -e prof-build ]]
	ok build pgo
	ok build -q pgo

	age && prof-scale 2 "$PROFILE" | prof-encode -o "$PROFILE"
	ok build pgo
	did pgo:{main,tally}.c
	age && touch tally.c
	ok build pgo
	did instrumented:tally.c run merge pgo:{main,tally}.c
	age && touch tally.h
	ok build pgo
	did instrumented:{main,tally}.c run merge pgo:{main,tally}.c
	age
	ok build pgo PROF_ENCODE_FLAGS=--sparse
	did merge pgo:{main,tally}.c
	age
	ok build "$PROFILE" PROF_TRAIN='echo "it'\''s" | $(PROF_RUN) && $(PROF_RUN) </dev/null'
	same "$(prof-top --by max "$PROFILE" | awk '$NF == "tally_byte" { print $1 }')" 4 # of 5 bytes, not blank
	age
	ok build pgo CFLAGS="-O1 -DNAME='\"a b\"'"
	did instrumented:{main,tally}.c run merge pgo:{main,tally}.c
	ok build -q pgo CFLAGS="-O1 -DNAME='\"a b\"'"

	ok build prof-clean
	[ ! -e prof-build ]
}

@test "make rules: a failed run, filter or merge leaves nothing that looks fresh" {
	local fault
	project 22
	ok build pgo
	cp "$PROFILE" before
	for fault in 'PROF_TRAIN=$(PROF_RUN) <main.c && false' PROF_TRAIN=true \
		'PROF_TRAIN=$(PROF_RUN) <main.c && head -c 100 $(@D)/runs/* >cut && mv cut $(@D)/runs' \
		'PROF_FILTER=head -n 1; false' 'PROF_FILTER=prof-filter --keep absent | cat'; do
		age
		exits 2 build pgo "$fault"
		exits 2 build pgo "$fault"
		exits 1 build -q pgo "$fault"
		cmp before "$PROFILE"
	done
}

@test "make rules: stored profiles are added or used alone, and filtered" {
	project 22
	ok build "$PROFILE"
	cp "$PROFILE" stored
	age
	ok build "$PROFILE" PROF_INPUTS=stored PROF_FILTER='grep -v ^main'
	did merge
	same "$(prof-decode "$PROFILE")" "$(llvm 22 llvm-profdata merge -o twice stored stored && prof-decode twice | grep -v ^main)"
	ok build prof-clean
	mkdir -p fleet/host && mv stored 'fleet/host/a run'
	ok build pgo PROF_INPUTS=fleet PROF_TRAIN=
	did merge pgo:{main,tally}.c
	ok build -q pgo PROF_INPUTS=fleet PROF_TRAIN=
	age && touch -t 200001010000 fleet fleet/host && touch 'fleet/host/a run'
	ok build pgo PROF_INPUTS=fleet PROF_TRAIN=
	did merge pgo:{main,tally}.c
}

@test "make rules: coverage follows the tests, and pages come from the compiler's own llvm-cov" {
	project 16
	ok build coverage PROF_TEST='$(PROF_RUN) </dev/null'
	same "$(awk '$1 == "tally.c" { print $7 }' <<<"$output")" 0.00%
	age
	ok build coverage coverage-html
	did run merge
	same "$(awk '$1 == "tally.c" { print $7 }' <<<"$output")" 100.00%
	[ -s prof-build/coverage/html/index.html ]
}

@test "make rules: prof-cover reports, unless llvm-cov is asked for in any way" {
	local setting
	project 22
	find_llvm 22 llvm-cov
	ok build coverage
	reported_by prof-cover
	cp Makefile plain
	for setting in "LLVM_COV=$llvm_tool" PROF_COV_FLAGS=-use-color=0 PROF_COV_FLAGS=; do
		ok build coverage "$setting"
		reported_by 'llvm-cov[-0-9]*'
		ok env "$setting" make CC="$compiler" coverage
		reported_by 'llvm-cov[-0-9]*'
		put "$setting" 'include plain' >before
		put 'include plain' "$setting" >after
		put 'include plain' "coverage: $setting" >goal
		for file in before after goal; do
			ok build -f "$file" coverage
			reported_by 'llvm-cov[-0-9]*'
		done
	done
	exits 2 build coverage PROF_REPORT_FLAGS='--min-lines 100'
	grep -q '^prof-cover: .*100' <<<"$stderr"
	exits 2 build coverage PROF_REPORT_FLAGS='--min-lines 100' PROF_COV_FLAGS=
	mentions 'PROF_REPORT_FLAGS is for prof-cover'
}

@test "make rules: coverage adds up several programs" {
	project 22
	put 'extern "C" {' '#include "tally.h"' '}' \
		"int main() { auto t = new tally(); for (int i = 0; i < 5; i++) tally_byte(t, 'a'); }" >unit.cc
	put '#include <math.h>' 'int main(int n, char **v) { return cbrt(n) != 1; }' >root.c
	echo 'int own(void) { return 0; }' >own.c
	put 'PROF_TEST_PROGRAMS = unit sub/root own.so' 'PROF_SOURCES_unit = unit.cc tally.c' \
		'PROF_SOURCES_sub/root = root.c' 'PROF_LDLIBS_sub/root = -lm' 'include Makefile' \
		'own.so: own.c; $(CC) $(PROF_COVER) -fPIC -shared -o $@ $<' >several
	entries() { awk '$2 == "func" { print $1, $5 }' <<<"$output" | sed 's|.*/||'; }

	ok build -f several coverage PROF_REPORT_FLAGS='--format rows' \
		PROF_TEST='echo hi | $(PROF_RUN) && $(PROF_RUN_unit) && $(PROF_RUN_unit) && $(PROF_RUN_sub/root)'
	same "$(entries)" "$(put 'main.c 1' 'own.c 0' 'root.c 1' 'tally.c 13' 'unit.cc 2')"
	ok build -f several coverage PROF_REPORT_FLAGS='--format rows'
	same "$(entries | grep tally)" "tally.c $(($(cat main.c tally.c | wc -c) + 5))"
	[[ $output != *' -c -o '* ]]
	ok build -s -f several coverage
	same "$output" "$(build -s -f several coverage PROF_COV_FLAGS=)"

	exits 0 build -f several coverage PROF_TEST='$(PROF_RUN_unit)' PROF_REPORT_FLAGS='--prefix "$$PWD="'
	mentions 'main (main.c:7), main (root.c:2)'

	exits 2 build coverage PROF_PROGRAM='tally unit'
	mentions 'put the others in PROF_TEST_PROGRAMS'
}

@test "make rules: C++, sources outside the directory, and a project's own rules" {
	project 22
	mkdir sub && cd sub
	put 'extern "C" {' '#include "../tally.h"' '}' \
		'int main() { auto t = new tally(); tally_byte(t, 0); return t->words - 1; }' >app.cc
	cat >Makefile <<'END'
PROF_PROGRAM = app
PROF_SOURCES = app.cc ../tally.c
define PROF_TRAIN
$(PROF_RUN)
cd / && $(PROF_RUN)
endef
include ../../../make/profpipe.mk
own.ll: CFLAGS += -O2 $(PROF_USE)
own.ll: ../tally.c $(PROF_DATA)
	$(CC) $(CFLAGS) -S -emit-llvm -o $@ $<
END
	ok build PROF_GENERATE='-O2 -fprofile-generate'
	grep -q 'function_entry_count", i64 2}' own.ll
	same "$(ls prof-build)" "$(put app.profdata instrumented pgo)"
}

@test "make rules: what is missing is named" {
	project 22
	need gcc
	ok make CC=gcc
	exits 2 make CC=gcc pgo
	mentions 'CC=gcc is not clang'
	exits 2 make CC=no-such-clang pgo
	mentions 'CC=no-such-clang cannot be run'
	touch more.cc
	exits 2 build CXX=gcc pgo PROF_SOURCES='main.c tally.c more.cc'
	mentions 'CXX=gcc is not clang'
	exits 2 build pgo PROF_TRAIN=true PROF_INPUTS="$RUN"
	mentions 'PROF_TRAIN wrote no profile'
	[ ! -e prof-build/instrumented/ran ]
	exits 2 build pgo PROF_SOURCES=
	mentions 'set PROF_SOURCES before including profpipe.mk'
	exits 2 build pgo PROF_TRAIN=
	mentions 'set PROF_TRAIN to the commands that run $(PROF_RUN)'
}

# small DIRECTORY: a project there, whose training leaves it.
small() {
	mkdir "$1"
	echo 'int main(void) { return 0; }' >"$1/m.c"
	cp "$TOP/share/make/profpipe.mk" "$1"
	put 'PROF_PROGRAM = app' 'PROF_SOURCES = m.c' 'PROF_TRAIN = cd / && $(PROF_RUN)' 'include profpipe.mk' >"$1/Makefile"
}

# all_goals DIRECTORY BUILD-DIRECTORY [ARGUMENT...]
all_goals() {
	build -C "$1" "${@:3}" pgo coverage coverage-html >report
	grep -q "^TOTAL.*100.00%" report
	[[ -x $2/pgo/app && -s $2/coverage/html/index.html ]]
	ok build -C "$1" "${@:3}" -q pgo
	ok build -C "$1" "${@:3}" prof-clean
	[ ! -e "$2" ]
}

@test "make rules: every goal works below any directory name" {
	local name
	project 22
	for name in "o'b" 'a&b;c|d' 'a  b ' 'a(b,"`$c#:=*\x' 'a%pb' $'a\nb'; do
		small "$name"
		all_goals "$name" "$name/prof-build"
	done
}

@test "make rules: signs of the shell in the paths of sources and builds stay data" {
	local name="$BATS_TEST_TMPDIR/o'b&(c)"
	project 22
	small "$name"
	all_goals "$name" "$name/out" 'PROF_DIR=$(CURDIR)/out' 'PROF_SOURCES=$(CURDIR)/m.c' PROF_FILTER=cat
}

@test "make rules: for a compiler newer than any known release, the runs decide" {
	project 22
	compiler+=' -w -U__clang_major__ -D__clang_major__=99'
	PROF_LLVM=16 ok build pgo
	same "$(version_of "$PROFILE")" 12 # the oldest that goes with these raw files
	grep -q -a '\.text\.hot' prof-build/pgo/objects/tally.c.o
}

# workloads: two, of 4000 letters with three shares and of 10 blanks with one.
workloads() {
	printf '%4000s' '' | tr ' ' x >letters
	printf '%10s' '' >blanks
	sed '/^PROF_TRAIN/d; /^include/d' Makefile >head.mk
	put 'include head.mk' 'PROF_WORKLOADS = letters blanks' 'PROF_SHARE_letters = 3' \
		'PROF_TRAIN_letters = $(PROF_RUN) <letters' 'PROF_RUN_DEPS_letters = letters' \
		'PROF_TRAIN_blanks = $(PROF_RUN) <blanks' 'include ../../make/profpipe.mk' >Makefile
}

# total_of PROFILE [OPTION]: by LLVM, to the nearest million.
total_of() { llvm 22 llvm-profdata show --detailed-summary "$@" | awk '/^Total count/ { printf "%.0f", $3 / 1e6 }'; }

@test "make rules: workloads get their shares, and each runs only when it must" {
	project 22
	workloads
	ok build -j 4 pgo
	same "$(total_of "$PROFILE")" 4000
	llvm 22 clang -O2 -fprofile-use="$PROFILE" -Werror -S -emit-llvm tally.c
	# Either run has two counts for each byte, so a quarter of the bytes are blanks.
	grep -E -q 'branch_weights", i32 (1[45][0-9]{8}, i32 4[0-9]{8}|4[0-9]{8}, i32 1[45][0-9]{8})}' tally.ll
	ok build -q pgo
	age && touch letters
	ok build pgo
	did run merge pgo:{main,tally}.c
	age
	ok build pgo PROF_SHARE_blanks=2
	did merge pgo:{main,tally}.c
	same "$(total_of "$PROFILE")" 5000
	ok build coverage
	did coverage:{main,tally}.c run run merge
	exits 2 build pgo PROF_WORKLOADS='letters typo'
	mentions 'set PROF_TRAIN_typo'
	exits 2 build pgo PROF_SHARE_blanks=half
	mentions 'whole weight'
}

@test "make rules: cs-pgo gives each inlined copy its own counts" {
	local second=prof-build/tally.cs.profdata
	project 22
	put 'void yes(void), no(void);' 'static inline void pick(int c) { if (c) yes(); else no(); }' \
		'void often(int c) { pick(c); }' 'void seldom(int c) { pick(c); }' >tally.c
	put 'volatile int n;' 'void often(int), seldom(int);' 'void yes(void) { n++; }' 'void no(void) { n--; }' \
		'int main(void) { for (int i = 0; i < 1000; i++) often(i >= 100), seldom(i < 100); }' >main.c
	set -- 'CPPFLAGS=-mllvm -disable-preinline' 'PROF_TRAIN=$(PROF_RUN) </dev/null'
	ok build -j 4 cs-pgo "$@"
	prof-build/cs-pgo/tally
	# The flags of the last build, with its code as text.
	# shellcheck disable=SC2046 # several words
	$(grep -o '.* -MD' <<<"$(grep cs-pgo/objects/tally <<<"$output" | head -n 1)") -Werror -S -emit-llvm tally.c
	grep -q 'branch_weights", i32 900, i32 100}' tally.ll
	grep -q 'branch_weights", i32 100, i32 900}' tally.ll
	llvm 22 clang -O2 -mllvm -disable-preinline -fprofile-use="$PROFILE" -S -emit-llvm tally.c
	same "$(grep -o 'branch_weights.*' tally.ll)" 'branch_weights", i32 1000, i32 1000}'

	ok build -q cs-pgo "$@"
	age && touch tally.c
	ok build cs-pgo "$@"
	did instrumented:tally.c run merge cs-instrumented:{main,tally}.c run merge cs-pgo:{main,tally}.c
	age && touch "$second"
	ok build cs-pgo "$@"
	did cs-pgo:{main,tally}.c
	ok build prof-clean
	[ ! -e prof-build ]
}

@test "make rules: the second round has the shares and the filter, and the first is not scaled again" {
	project 22
	workloads
	ok build -j 4 cs-pgo PROF_FILTER='prof-scale 2'
	same "$(total_of prof-build/tally.cs.profdata) $(total_of prof-build/tally.cs.profdata --showcs)" '8000 8000'
	ok build -q cs-pgo PROF_FILTER='prof-scale 2'
}
