#!/usr/bin/env bats
# GCC's AutoFDO files: reading versions 1 and 2, and writing what gcc uses.

load ../helpers
load ../sample

TWO=$SAMPLE/src/gcc-version-2.afdo
CREATED=$SAMPLE/src/calc.gcov

# compile PROFILE: leave in the file "dump" what gcc makes of the profile.
compile() {
	cat >work.c <<-'END'
		volatile int sink;
		static inline __attribute__((always_inline)) void step(int i)
		{
			if (i & 1)
				sink = i;
		}
		int other(int i) { return i + sink; }
		int (*volatile hook)(int);
		void work(int n)
		{
			if (n > 9)
				step(n);
			hook(n);
		}
	END
	gcc-12 -O2 -g -Werror -c -fauto-profile="$1" -fdump-ipa-afdo=dump work.c
}

# counts_of FUNCTION: the counts of its blocks in the dump.
counts_of() { sed -n "/^[a-z]* $1 (/,/^}/s/.*<bb .*\[count: \([0-9]*\)\].*/\1/p" dump | xargs; }

@test "gcc: gcc 12 takes the merged counts of lines, inlined copies and call targets" {
	need gcc-12
	put 'work:3250:1000' ' 2: 1000' ' 3: step:1250' '  2: 833' '  3: 417' ' 4: 1000 other:990' \
		'other:990:990' ' 0: 990' >in
	ok prof-encode --format gcc -o one in
	compile one
	same "$(counts_of work)" '1000 833 417 1000'
	same "$(counts_of other)" 990
	grep -q 'Indirect call counter all: 990, 1 values' dump
	ok prof-encode --format gcc -o three one -w 2,one
	compile three
	same "$(counts_of work)" '3000 2499 1251 3000'
}

@test "gcc: gcc 12 gets a line's largest count, and a note tells of the copy that it misses" {
	need gcc-12
	put 'work:2270:1000' ' 2: 1000' ' 3: step:1270' '  2: 833' '  3: 417' '  3.1: 20' >in
	ok prof-encode --format gcc -o out in
	same "$(prof-merge out)" "$(prof-merge in)"
	compile out
	same "$(counts_of work)" '1000 833 417 1000'
	sed 's/3: step/3.1: step/' in >moved
	notes 'will not use the 1 inlined copy' prof-encode --format gcc -o out moved
	compile out
	[[ $(counts_of work) != *833* ]]
}

@test "gcc: version 2 is read, and no LLVM reads it" {
	ok prof-decode "$TWO"
	prints 'work sample . afdo 500 10' 'work line . 1 500'
	same "$(prof-check "$TWO" | cut -f 2,3,6)" $'samples\tgcc2\t-'
}

@test "gcc: version 1 differs from LLVM's variant only in its number" {
	copy "$CREATED" one
	poke one 4 '\1\0\0\0'
	listing_facts "$S22/calc-gcov.proftext" >want
	prof-decode --strict one | sample_facts - >got
	agree want got
	same "$(prof-check one | cut -f 3)" gcc1
}

@test "gcc: what create_gcov wrote loses nothing in version 2, whatever LLVM is named" {
	exits 0 prof-encode --strict --llvm 9 --format gcc -o out "$CREATED"
	same "$(le out 4 4)" 2
	listing_facts "$S22/calc-gcov.proftext" >want
	prof-decode --strict out | sample_facts - >got
	agree want got
}

@test "gcc: a function that is there twice is added up" {
	{ bytes "$TWO" 0 41 && printf '\2\0\0\0' && bytes "$TWO" 45 36 && tail -c +46 "$TWO"; } >twice
	ok prof-merge twice
	prints 'work sample . afdo 1000 20' 'work line . 1 1000'
}

@test "gcc: another version, a cut file, a short count and a second profile are damage" {
	copy "$TWO" in
	poke in 4 '\3'
	refuses '*version 1, 2 or 407*' prof-merge in
	head -c 1000 "$TWO" >in
	refuses '*working sets*' prof-merge in
	copy "$TWO" in
	poke in 41 '\0'
	refuses '*expected the modules*' prof-merge in
	cat "$TWO" "$TWO" >in
	refuses '*after the end*' prof-merge in
}

@test "gcc: one warning lists all that is left out" {
	put 'f sample . afdo,partial,vtable,attr=1 99 1' 'f line . 1 4' 'f vcall . 1 3 V' 'f symbol' \
		'f sample .:2,g afdo 5 2' 'f line .:2,g 1 5' >in
	warns "GCC's format cannot hold" prof-encode --format gcc -o out in
	mentions 'sum of their lines (1)' 'head counts (1)' partial 'vtable counts' attributes 'symbols (1)'
	ok prof-decode out
	prints_set 'f sample . afdo 9 1' 'f line . 1 4' 'f sample .:2,g afdo 5 0' 'f line .:2,g 1 5'
}

@test "gcc: what gcc would misread is refused" {
	local line
	for line in 'f sample . afdo,probe 0 0' 'f sample . afdo,fs 0 0' 'f sample g:1,. afdo,cs 0 0' \
		'0x0000000000000123 sample . afdo 0 0' 'f line . 65536 1' 'f line . 1/65536 1' \
		'f line .:65536,g 1 1' 'f line . 1 9223372036854775808' 'f%00g line . 1 1'; do
		put "$line" >in
		refuses "*GCC's format cannot hold*" prof-encode --format gcc -o out in
		[ ! -e out ]
	done
	refuses "GCC's format cannot*" prof-encode --format gcc --compress -o out "$TWO"
	refuses "GCC's format cannot*" prof-encode --format gcc --md5 -o out "$TWO"
	put 'f func 0x1 ir 1' >in
	refuses '*only for sample profiles' prof-encode --format gcc -o out in
}

@test "gcc: names that are equal up to a dot draw a note" {
	put 'f line . 1 1' 'g.part.0 line . 1 1' >in
	ok prof-encode --format gcc -o out in
	put 'f.cold line . 1 1' >>in
	notes 'named f up to their first dot' prof-encode --format gcc -o out in
}

@test "gcc: a size limit keeps the hottest function" {
	put 'hot line . 1 9' >hot
	put 'cold line . 1 1' >cold
	prof-encode --format gcc -o want hot
	warns 'coldest 1 of 2' prof-encode --format gcc --size-limit "$(($(wc -c <want)))" -o out hot cold
	cmp want out
}
