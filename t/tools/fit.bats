#!/usr/bin/env bats
# prof-fit, against the warnings of the compiler that is given the profile.

load ../helpers

IR=-fprofile-generate
FRONT=-fprofile-instr-generate

# From old/ to new/, `edited` and the static `local` gain a branch, and `gone` is renamed.
sources() {
	mkdir old new
	cat >old/app.c <<-'END'
		#define KEPT __attribute__((noinline))
		volatile int v;
		KEPT int same(int n) { for (int i = 0; i < n; i++) if (i % 2) v++; else if (i > 5 && v) v--;
			while (v > 9) if (v % 5 || n) v--; for (; v > 3; v--) if (v == 77) n++; return v + n; }
		KEPT static int still(int n) { while (n--) v++; return v; }
		KEPT static int local(int n) { while (n--) { /*EDIT*/ v++; } return v; }
		KEPT int edited(int n) { while (n--) { /*EDIT*/ v += 2; } return v; }
		KEPT int gone(int n) { while (n--) v += 3; return v; }
		int main(int argc, char **argv) {
			same(100 * argc), still(30 * argc), local(200 * argc), edited(400 * argc), gone(50 * argc);
			return 0;
		}
	END
	sed 's|/\*EDIT\*/|if (n % 3) v = v * n;|; s/gone/come/g' old/app.c >new/app.c
}

# build RELEASE DIRECTORY FLAG...: leaves DIRECTORY/app.
build() { (cd "$2" && llvm "$1" clang -O2 -o app app.c "${@:3}"); }

# train RELEASE FLAG...: leaves old.profdata.
train() {
	build "$1" old "${@:2}"
	LLVM_PROFILE_FILE=old.profraw old/app
	llvm "$1" llvm-profdata merge -o old.profdata old.profraw
}

# expect REHASHED MISSING [CS]: the report, by arithmetic on LLVM's reading of old.profdata.
expect() {
	llvm_facts 22 old.profdata | awk -v rehashed=" $1 " -v missing=" $2 " -v cs="${3-}" '
		$2 == "func" && (!cs || $3 ~ /^0x1/) { for (i = 4; i <= NF; i++) { sum[$1] += $i; total += $i } }
		END {
			for (name in sum) {
				bare = name
				sub(/.*[:;]/, "", bare)
				word = index(rehashed, " " bare " ") ? "rehashed" : index(missing, " " bare " ") ? "missing" : ""
				if (word)
					printf "%s\t%.3f%%\t%s\n", word, 100 * sum[name] / total, name
				else
					kept += sum[name]
			}
			printf "applies\t%.3f%%\n", 100 * kept / total
		}' | sort -k 1.1,1.1 -s | { IFS= read -r first && put "$first" && sort -k 2,2nr; }
}

# reports REHASHED MISSING [CS]: $output is that report, in either spelling of static functions.
reports() { same "${output//:/;}" "$(expect "$@" | tr : ';')"; }

# complaints RELEASE DIRECTORY FLAG...: clang's warnings about the profile.
complaints() {
	(cd "$2" && llvm "$1" clang -O2 -c app.c -Wbackend-plugin -Wprofile-instr-out-of-date \
		-Wprofile-instr-missing -mllvm -pgo-warn-missing-function "${@:3}" 2>&1)
}

mismatched() { sed -n 's/.*(hash mismatch) \([^ ]*\) .*/\1/p' | sed 's/.*[:;]//' | sort -r | xargs; }

@test "fit: IR-level counters lose what clang says, in each release" {
	local release said
	sources
	for release in 16 19 22; do
		need_llvm $release clang
		train $release $IR
		ok prof-fit -b old/app old.profraw
		prints 'applies 100.000%'
		build $release new $IR
		said=$(complaints $release new -fprofile-use=../old.profdata)
		[[ $said == *'no profile data available for function come'* ]]
		same "$(mismatched <<<"$said")" 'local edited'
		ok prof-fit -b new/app old.profdata
		reports 'local edited' gone
		strip new/app
		ok prof-fit -b new/app <old.profraw
		reports 'local edited' gone
	done
}

@test "fit: front-end counters lose what clang says, in each release" {
	local release said
	sources
	for release in 16 19 22; do
		need_llvm $release clang
		train $release $FRONT
		build $release new $FRONT
		said=$(complaints $release new -fprofile-instr-use=../old.profdata)
		[[ $said == *'2 have mismatched data'* && $said == *'1 has no data'* ]]
		ok prof-fit -b new/app old.profdata
		reports 'local edited' gone
	done
}

@test "fit: a change of compiler" {
	need_llvm 16 clang && need_llvm 22 clang
	sources
	train 22 $IR
	build 16 old $IR
	prof-encode --llvm 16 -o for16 old.profdata
	ok prof-fit -b old/app old.profdata
	reports "$(complaints 16 old -fprofile-use=../for16 | mismatched)" ''
	# clang 22 clears bits of the hash of `same`, unless its profile is an older one.
	train 16 $FRONT
	build 22 old $FRONT
	same "$(complaints 22 old -fprofile-instr-use=../old.profdata)" ''
	ok prof-fit -b old/app old.profdata
	prints 'applies 100.000%'
	train 22 $FRONT
	build 16 old $FRONT
	prof-encode --llvm 16 -o for16 old.profdata
	[[ $(complaints 16 old -fprofile-instr-use=../for16) == *'of 6 functions, 1 has '* ]]
	ok prof-fit -b old/app old.profdata
	reports same ''
}

@test "fit: correlated and temporal programs" {
	local flags
	need_llvm 22 clang
	sources
	train 22 $IR
	for flags in -pgo-temporal-instrumentation -profile-correlate={binary,debug-info}; do
		build 22 new $IR -g -mllvm "$flags"
		ok prof-fit -b new/app old.profdata
		reports 'local edited' gone
	done
	LLVM_PROFILE_FILE=bare.profraw new/app
	notes 'new/app wrote the inputs' prof-fit -b new/app -b old/app bare.profraw
	objcopy --only-keep-debug new/app app.debug && strip new/app
	refuses 'new/app: no debug information describes its counters*' prof-fit -b new/app old.profdata
	ok prof-fit -b new/app -b app.debug old.profdata
	reports 'local edited' gone
}

@test "fit: Mach-O, PE with its records apart or merged, and WebAssembly" {
	local target merge
	need_llvm 22 clang lld
	sources
	train 22 $FRONT
	cat >runtime.c <<-'END'
		int __llvm_profile_runtime;
		#ifdef _WIN32
		#define MARK(name, place) __attribute__((section(place), used, aligned(8))) char name[16 + 6 * sizeof(void *) + 8 * (sizeof(void *) == 4)] = { 0 };
		MARK(a, ".lprfd$A") MARK(b, ".lprfd$Z")
		#endif
	END
	cross() { llvm 22 clang -c --target="$1" $FRONT -fcoverage-mapping new/app.c && llvm 22 clang -c --target="$1" runtime.c; }
	fits() { ok prof-fit -b program old.profdata && reports 'local edited' gone; }
	cross arm64-apple-macos13
	llvm 22 lld -flavor darwin -arch arm64 -platform_version macos 13.0 13.0 -o program app.o runtime.o
	fits
	refuses 'program: it was built with -fprofile-instr-generate, but *' prof-fit -b program <<<"f func $H1 ir 1"
	for target in x86_64 i686; do
		cross $target-pc-windows-msvc
		for merge in '' -merge:.lprfd=.data; do
			llvm 22 lld -flavor link -entry:main -subsystem:console -nodefaultlib -safeseh:no -opt:noref \
				$merge -out:program app.o runtime.o
			fits
		done
	done
	cross wasm32-wasip1
	llvm 22 lld -flavor wasm --no-entry --export-all -o program app.o runtime.o
	exits 0 prof-fit -b program old.profdata
	same "$(grep rehashed <<<"$output")" "$(expect 'local edited' gone | grep rehashed)"
}

@test "fit: --cs judges the second round" {
	need_llvm 22 clang
	sources
	train 22 $IR
	mv old.profdata first.profdata && mv old/app plain
	train 22 -fprofile-use=../first.profdata -fcs-profile-generate
	llvm 22 llvm-profdata merge -o old.profdata first.profdata old.profraw
	ok prof-fit --cs -b old/app old.profdata
	prints 'applies 100.000%'
	ok prof-fit -b plain old.profdata
	prints 'applies 100.000%'
	build 22 new -w -fprofile-use=../first.profdata -fcs-profile-generate
	ok prof-fit --cs -b new/app old.profdata
	reports 'local edited' gone cs
	refuses 'new/app: it was built with -fcs-profile-generate, *; --cs *' prof-fit -b new/app old.profdata
	refuses 'plain: *, but the counts are from -fcs-profile-generate' prof-fit --cs -b plain old.profdata
	refuses '--cs: the profile has no context-sensitive counters' prof-fit --cs -b new/app first.profdata
}

@test "fit: numbers of counters, hashed names, moved files, several programs and the gate" {
	local hash
	need_llvm 22 clang
	sources
	train 22 $IR
	hash=$(llvm_facts 22 old.profdata | awk '$1 == "main" && $2 == "func" { print $3 }')
	put "$(md5 main) func $hash ir 2" "$(md5 edited) func $H1 ir 1" "cold func $H1 ir 0" >lines
	ok prof-fit --min-applied 66.667 -b old/app lines
	prints 'applies 66.667%' 'rehashed 33.333% edited'
	refuses '66.667% of the counts apply, less than 66.668%' prof-fit --min-applied 66.668 -b old/app lines
	prints 'applies 66.667%' 'rehashed 33.333% edited'
	ok prof-fit -b old/app <<<"main func $hash ir $CAP $CAP"
	prints 'applies 0.000%' 'rehashed 100.000% main'
	llvm 22 clang -O2 $IR -o moved old/app.c
	notes 'app.c;local is missing, but the program has old/app.c;local' prof-fit -b moved old.profdata
	reports '' 'local still'
	build 22 new $IR
	ok prof-fit -b new/app -b moved -b old/app old.profdata
	prints 'applies 100.000%'
}

@test "fit: what cannot be judged" {
	local step
	need_llvm 22 clang llvm-objcopy
	sources
	train 22 $IR
	exits 2 prof-fit old.profdata
	exits 1 prof-fit -b old/app /dev/null
	mentions 'the profile has no counts'
	refuses 'the profile has no counts' prof-fit -b old/app <<<"main func $H1 ir 0"
	put "f func $H1 ir 1" "g func $H1 fe 1" >mixed
	exits 1 prof-fit -b old/app mixed
	mentions 'an IR-level profile' 'a front-end profile'
	put 'int main(void) { return 0; }' | llvm 22 clang $IR -s -o stripped -x c -
	refuses 'stripped: it was built with -fprofile-generate, but *' prof-fit -b stripped <<<"f func $H1 fe 1"
	build 22 new
	refuses 'new/app: it is not instrumented*' prof-fit -b new/app old.profdata
	build 22 new -c $IR
	refuses 'new/app: give a linked program*' prof-fit -b new/app old.profdata
	build 22 new $FRONT
	for step in true 'strip new/app'; do
		$step
		refuses 'new/app: it was built with -fprofile-instr-generate, but the counts are from -fprofile-generate' \
			prof-fit -b new/app old.profdata
	done
	llvm 22 llvm-objcopy --dump-section __llvm_prf_data=data old/app
	poke data 64 wrong
	llvm 22 llvm-objcopy --update-section __llvm_prf_data=data old/app
	refuses 'old/app: its function records do not match its names*' prof-fit -b old/app old.profdata
	prints
}

@test "fit: a symbol in a section that does not exist tells nothing" {
	need_llvm 22 clang llvm-readelf
	local table number
	sources
	train 22 $IR
	table=$(llvm 22 llvm-readelf -S old/app | awk '{ sub(/.*] /, "") } $1 == ".symtab" { print $4 }')
	number=$(llvm 22 llvm-readelf -s old/app | awk '$8 == "__llvm_profile_raw_version" { n = $1 + 0 } END { print n }')
	poke old/app $((0x$table + 24 * number + 6)) zz
	ok prof-fit -b old/app old.profdata
	prints 'applies 100.000%'
}

inlined_source() {
	mkdir src
	put 'volatile int v;' 'static int inner(int n) { while (n--) v++; return v; }' 'int puts(const char *);' \
		'int main(int argc, char **argv) { return inner(argc) + puts(*argv); }' >src/app.c
}

@test "fit: samples and heap contexts go by names, inlined ones included" {
	need_llvm 22 clang
	inlined_source
	put 'main:80:1' ' 1: 10' ' 2: inner:40' '  1: 40' ' 3: lost:30' '  1: 5' '  2: inner:25' '   1: 25' \
		'puts:15:1' ' 1: 15' 'v2:5:1' ' 1: 5' >samples
	build 22 src -g
	ok prof-fit -b src/app samples
	prints 'applies 50.000%' 'missing 30.000% lost' 'missing 15.000% puts' 'missing 5.000% v2'
	prof-encode --md5 -o hashed samples
	ok prof-fit -b src/app hashed
	includes 'applies 50.000%' "missing 30.000% $(md5 lost)"
	build 22 src
	warns 'inlined ones count as missing' prof-fit -b src/app samples
	includes 'applies 10.000%' 'missing 40.000% inner'
	put 'int f(void) __asm__("f.__uniq.12.llvm.34");' 'int f(void) { return 0; }' >>src/app.c
	build 22 src -g
	ok prof-fit -b src/app < <(put 'f:1:1' ' 1: 1')
	prints 'applies 100.000%'
	put 'f.__uniq.12:3:1' ' 1: 3' 'f.__uniq.99:1:1' ' 1: 1' >unique
	prof-encode --md5 -o hashed unique
	ok prof-fit -b src/app hashed
	includes 'applies 75.000%'
	ok prof-fit -b src/app unique
	prints 'applies 75.000%' 'missing 25.000% f.__uniq.99'
}

@test "fit: a note says that line tables alone do not name inlined C++ functions" {
	need_llvm 22 clang
	put 'volatile int v;' 'static void in() { v++; }' 'void out() { in(); }' 'int main() {}' >app.cc
	llvm 22 clang -O2 -gline-tables-only -fno-exceptions -o app app.cc
	notes 'no mangled names' prof-fit -b app < <(put '_ZL2inv:1:1' ' 1: 1')
}

@test "fit: a heap profile fits its own program, and not another" {
	local heap=$DATA/memprof/llvm-22
	need_llvm 22 clang llvm-symbolizer
	prof-decode -b "$heap/basic.exe" -o lines "$heap/basic.memprofraw"
	ok prof-fit -b "$heap/basic.exe" lines
	prints 'applies 100.000%'
	put 'int other(void) { return 0; }' | llvm 22 clang -g -shared -o other.so -x c -
	ok prof-fit -b other.so lines
	includes 'applies 0.000%'
	same "$(awk 'NR > 1 { print $3 }' <<<"$output" | sort)" "$(awk '$2 == "alloc" { print $1 }' lines | sort -u)"
}

@test "fit: probes go by checksums" {
	local name sum
	need_llvm 22 clang
	sources
	(cd old && llvm 22 clang -O2 -g -fpseudo-probe-for-profiling -S -emit-llvm app.c)
	for name in same:60 edited:30 gone:10; do
		sum=$(sed -n "s/.*, i64 \\([0-9]*\\), !\"${name%:*}\"}/\\1/p" old/app.ll)
		put "$name:1" " 1: ${name#*:}" " !CFGChecksum: $sum"
	done >samples
	build 22 new -g -fpseudo-probe-for-profiling
	ok prof-fit -b new/app samples
	prints 'applies 60.000%' 'rehashed 30.000% edited' 'missing 10.000% gone'
	[[ $(complaints 22 new -g -fpseudo-probe-for-profiling -fprofile-sample-use=../samples \
		-mllvm -report-profile-staleness) == *'(1/2) of functions'*'(30/90) of samples'* ]]
	build 22 new -g
	refuses 'new/app: the profile has probes, and it has none*' prof-fit -b new/app samples
}
