#!/usr/bin/env bats
# Source lines in prof-top and prof-fold. Expected lines are counted in the sources below.

load ../helpers

sources() {
	need_llvm 19 clang
	mkdir -p sub
	cat >box.h <<-'END'
		struct Box {
			int get(int);
		};
		template <class T> __attribute__((always_inline)) inline T twice(T x)
		{
			return x + x;
		}
	END
	cat >main.cc <<-'END'
		#include "box.h"
		extern "C" int one(int), two(int);

		int Box::get(int x)
		{
			return twice(x) + twice(1L * x);
		}
		int main(int n, char **)
		{
			return Box().get(n) + one(n) + two(n);
		}
	END
	put '#include "../box.h"' 'int more(int x) { return twice(x); }' >sub/more.cc
	put 'static int helper(int x) { return x; }' 'int one(int x) { return helper(x); }' >one.c
	put '' 'static int helper(int x) { return -x; }' 'int two(int x) { return helper(x); }' >two.c
	cat >in.txt <<-'END'
		_ZN3Box3getEi:1000:1
		 2: 100
		 2.1: 50
		 65534: 7
		 65532: 3
		 2: _Z5twiceIiET_S0_:200
		  2: 200
		 2.1: _Z5twiceIlET_S0_:40
		  2: 40
		_Z4morei:60:1
		 0: _Z5twiceIiET_S0_:60
		  2: 60
		one.llvm.123:20:1
		 0: 20
	END
	here=$(pwd -P)
}

# build COMPILER... FLAG...
build() {
	(cd sub && "$@" -c more.cc)
	"$@" -fno-exceptions main.cc one.c two.c sub/more.o -o app
}

# hot ARGUMENT...: leave the count, line and function of each row in $output.
hot() {
	exits 0 prof-top --strict --by line "$@"
	output=$(sed '/^#/d' <<<"$output" | cut -f 1,4,5)
}

has_all_lines() {
	hot -b app "$1"
	prints "300 $here/box.h:6 _Z5twiceIiET_S0_" "150 $here/main.cc:6 _ZN3Box3getEi" \
		"20 $here/one.c:2 one.llvm.123" '7 -2 _ZN3Box3getEi' '3 -4 _ZN3Box3getEi'
	same "${stderr-unset}" ''
}

@test "source lines: copies, instances and discriminators add up under the definition's lines" {
	sources
	for flags in -gdwarf-4 -gdwarf-5 '-gline-tables-only -fdebug-info-for-profiling'; do
		read -r -a flags <<<"$flags"
		build llvm 19 clang "${flags[@]}"
		has_all_lines in.txt
	done
}

@test "source lines: from gcc's debug information" {
	sources
	need gcc
	put 'int main(void);' 'static inline int twice(int x)' '{ return x + x; }' 'volatile int v;' 'int main(void)' \
		'{ return twice(v); }' >sub/c.c
	put main:9:1 ' 1: 2' ' 1: twice:7' '  1: 7' >c.txt
	for flag in -gdwarf-4 -gdwarf-5; do
		gcc -O2 "$flag" sub/c.c -o app
		hot -b app c.txt
		prints "7 $here/sub/c.c:3 twice" "2 $here/sub/c.c:6 main"
	done
}

@test "source lines: hashed and demangled names" {
	sources
	build llvm 19 clang -g
	llvm 19 llvm-profdata merge --sample --extbinary --use-md5 in.txt -o md5.afdo
	hot -n 1 -b app md5.afdo
	prints "300 $here/box.h:6 _Z5twiceIiET_S0_"
	hot -n 2 --short-names -b app in.txt
	prints "300 $here/box.h:6 twice" "150 $here/main.cc:6 Box::get"
}

@test "source lines: without a program, offsets" {
	sources
	exits 0 prof-top --by line -n 1 in.txt
	same "$(tr '\t' ' ' <<<"$output")" "$(put '# 6 lines, 480 in all' '# samples share cumul. line function' \
		'260 54.17% 54.17% +2 _Z5twiceIiET_S0_')"
}

@test "source lines: static functions of one name get none, unless their names are unique" {
	sources
	build llvm 19 clang -g
	put helper:9:1 ' 0: 9' absent:5:1 ' 1: 5' >static.txt
	hot -b app static.txt
	prints '9 +0 helper' '5 +1 absent'
	[[ $stderr == *'note: '*'debug information: absent'*'note: '*'several functions share: helper'* ]]
	put 'two.c;helper:9:1' ' 0: 9' 'three.c;helper:5:1' ' 0: 5' >files.txt
	hot -b app files.txt
	prints "9 $here/two.c:2 two.c;helper" '5 +0 three.c;helper'
	build llvm 19 clang -g -funique-internal-linkage-names
	llvm 19 clang -funique-internal-linkage-names -c two.c
	name=$(grep -a -o '_ZL6helperi\.__uniq\.[0-9]*' two.o | head -n 1)
	put "$name.llvm.5:9:1" ' 0: 9' >unique.txt
	hot -b app unique.txt
	prints "9 $here/two.c:2 $name.llvm.5"
}

@test "source lines: a program that has none gets a note" {
	sources
	for case in '-g0:no debug information' '-gline-tables-only:-fdebug-info-for-profiling' '-g -gsplit-dwarf:split DWARF'; do
		read -r -a flags <<<"${case%%:*}"
		build llvm 19 clang "${flags[@]}"
		hot -n 1 -b app in.txt
		prints '260 +2 _Z5twiceIiET_S0_'
		[[ $stderr == *'note: app: '*"${case#*:}"* ]]
	done
}

@test "source lines: probes are no lines, and what was copied to its function counts once" {
	sources
	build llvm 19 clang -g
	put main:30:1 ' 1: 10' ' 2: one:20' '  1: 20' '  !CFGChecksum: 7' '  !Attributes: 4' ' !CFGChecksum: 5' \
		one:25:1 ' 1: 25' ' !CFGChecksum: 7' >probes.txt
	hot -b app probes.txt
	prints '25 #1 one' '10 #1 main'
	[[ $stderr == *'note: '*'pseudo probes'* ]]
}

@test "source lines: the stacks of samples" {
	sources
	build llvm 19 clang -g
	exits 0 prof-fold --short-names --lines -b app in.txt
	same "${output//"$here/"/}" "$(put 'Box::get -2 7' 'Box::get -4 3' 'Box::get main.cc:6 150' \
		'Box::get main.cc:6;twice box.h:6 240' 'more sub/more.cc:2;twice box.h:6 60' 'one.llvm.123 one.c:2 20')"
	same "$(prof-fold --short-names --by line -b app in.txt)" "$output"
	exits 2 prof-fold --lines --by head -b app in.txt
}

@test "source lines: the stacks of a heap profile, whose frames are hashes" {
	need_llvm 19 clang llvm-symbolizer
	put '#include <stdlib.h>' 'static void *make(void)' '{' '	return malloc(1234);' '}' 'int main(void)' '{' '' \
		'	free(make());' '}' >heap.c
	llvm 19 clang -g -fmemory-profile -Wl,--build-id -no-pie heap.c -o app
	MEMPROF_OPTIONS=log_path=stdout ./app >app.raw
	llvm 19 llvm-profdata merge --profiled-binary app app.raw -o app.memprof
	exits 0 prof-fold --lines -b app app.memprof
	same "$(grep 1234$ <<<"$output")" "main $(pwd -P)/heap.c:9;make $(pwd -P)/heap.c:4 1234"
}

@test "source lines: included code is not placed above the function" {
	need_llvm 19 clang llvm-symbolizer
	put 'free(malloc(1234));' >body.inc
	put '#include <stdlib.h>' '' 'int main(void)' '{' '#include "body.inc"' '}' >heap.c
	llvm 19 clang -g -fmemory-profile -Wl,--build-id -no-pie heap.c -o app
	MEMPROF_OPTIONS=log_path=stdout ./app >app.raw
	exits 0 prof-fold --lines -b app app.raw
	same "$(grep 1234$ <<<"$output")" 'main -2 1234'
}
