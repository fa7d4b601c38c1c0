#!/usr/bin/env bats
# -C and --short-names.

load ../helpers

# counts NAME COUNT ...: the lines of functions with one counter each.
counts() { printf '%s\tfunc\t0x0000000000000001\tir\t%s\n' "$@"; }

# rows: the amounts and names in prof-top's $output.
rows() { awk -F '\t' '!/^#/ { print $1, $NF }' <<<"$output"; }

# demangler BODY: use this script.
demangler() {
	put '#!/bin/sh' "$1" >filt
	chmod +x filt
	export PROF_DEMANGLER=$PWD/filt
}

# Two overloads, two constructors that demangle alike, and a static function.
overloads() { counts _ZN2ns1fEi 40 _ZN2ns1fEPKcl 30 _ZN1AC1Ev 20 _ZN1AC2Ev 6 'a.cc;_ZL1gv.llvm.12' 3 main 1; }

@test "demangle: rows keep their files, suffixes and blanks, with either program" {
	need_llvm 22 llvm-cxxfilt
	overloads >in
	# shellcheck disable=SC2154 # need_llvm sets it
	for program in '' c++filt "$llvm_tool"; do
		PROF_DEMANGLER=$program ok prof-top -C in
		same "$(rows)" "$(put '40 ns::f(int)' '30 ns::f(char const*, long)' '20 A::A()' '6 A::A()' \
			'3 a.cc;g() (.llvm.12)' '1 main')"
		PROF_DEMANGLER=$program ok prof-top --short-names -C in
		same "$(rows)" "$(put '70 ns::f' '26 A::A' '3 a.cc;g' '1 main')"
	done
}

@test "demangle: c++filt's signs without blanks open no template arguments" {
	counts _Z1fILi1EENSt9enable_ifIXltT_Li2EElE4typeEv 2 _Z1gILi1EE1AIXlsT_Li2EEEv 1 >in
	PROF_DEMANGLER=c++filt ok prof-top --short-names in
	same "$(rows)" "$(put '2 f' '1 g')"
}

@test "demangle: each symbol is asked for once, and odd names shift nothing" {
	demangler 'echo run >>runs; tee asked | c++filt'
	counts 'a%0Ab' 9 'a%20_Z1fv' 8 -t 7 0x00000000000000ff 6 'a.cc;_Z1fv' 5 b.cc:_Z1fv 4 _Z1fv.cold 3 \
		_Z1fv.__uniq.1 2 >in
	ok prof-top -C in
	same "$(rows | tr : ';')" "$(put '9 a%0Ab' '8 a _Z1fv' '7 -t' '6 0x00000000000000ff' '5 a.cc;f()' '4 b.cc;f()' \
		'3 f() (.cold)' '2 f() (.__uniq.1)')"
	same "$(cat runs asked)" "$(put run _Z1fv)"
}

@test "demangle: a demangler that fails gives one message and no report" {
	need_no_emulator 'posix_spawn does not report a missing program'
	overloads >in
	PROF_DEMANGLER=./gone refuses 'cannot run ./gone: No such file*' prof-top -C in
	PROF_DEMANGLER=./gone ok prof-top in
	demangler 'exit 3'
	refuses '*filt exited with status 3' prof-fold -C in
	demangler 'sed 1d'
	refuses '*filt printed 5 lines for 6 names' prof-diff -C in in
	same "$output" ''
	demangler 'sed p'
	refuses '*filt printed 12 lines for 6 names' prof-filter -C -e f in
	exits 1 env -u PROF_DEMANGLER PATH=/nowhere "$(command -v prof-top)" -C in
	says '*install llvm-cxxfilt or c++filt, or set PROF_DEMANGLER'
}

@test "demangle: prof-filter matches demangled names and prints mangled ones" {
	overloads >in
	notes '*mangled form; -C demangles them' prof-filter -e ns::f in
	ok prof-filter -C -e '^ns::f\(char const' -e '^A::' in
	same "$output" "$(prof-filter -e 'PKcl|1AC' in)"
	ok prof-filter --short-names -x '^ns::f$' --top 1 in
	functions_are _ZN1AC1Ev
	put 'ns::f(char const*, long)' _ZN1AC2Ev >list
	ok prof-filter -C --keep list - <in
	functions_are _ZN2ns1fEPKcl _ZN1AC2Ev
	exits 0 prof-filter -C -e ns::g in
	says '*matched nothing'
}

@test "demangle: more names than a pipe holds, for a program that answers at the end" {
	demangler 'sed s/^f/g/ >held; cat held'
	awk 'BEGIN { for (i = 0; i < 20000; i++) printf "function%d\tfunc\t0x0000000000000001\tir\t1\n", i }' >in
	ok prof-filter -C -e '^gunction19999$' in
	functions_are function19999
}

@test "demangle: --callers takes one overload, or all" {
	put '_Z1av:100:0' ' 1: 5 _ZN2ns1fEi:5 _ZN1AC1Ev:2' ' 2: 7 _ZN2ns1fEPKcl:7 _ZN1AC2Ev:1' >in
	ok prof-top -C --callers 'ns::f(int)' in
	same "$(rows)" '5 a()'
	ok prof-top -C --callers _ZN2ns1fEi in
	same "$(rows)" '5 a()'
	ok prof-top -C --callers 'A::A()' in
	same "$(rows)" '3 a()'
	ok prof-top -C --callers ns::f in
	same "$(rows)" '12 a()'
	ok prof-top --short-names --callers ns::f in
	same "$(rows)" '12 a'
	refuses '*no function ns::f; *-C demangles them' prof-top --callers ns::f in
}

@test "demangle: prof-diff adds short names up, and keeps its figure and its map" {
	counts _ZN2ns1fEi 40 _ZN2ns1fEl 10 main 50 >a
	counts _ZN2ns1fEi 20 _ZN2ns1fEc 20 main 60 >b
	ok prof-diff -C a b
	same "$(cut -f 1,5 <<<"$output" | tr '\t' ' ' | sed 1d | sort)" \
		"$(put 'added ns::f(char)' 'gained main' 'lost ns::f(int)' 'removed ns::f(long)')"
	ok prof-diff --short-names a b
	prints_set "$(prof-diff a b | sed 1q)" 'gained +10.000% 50.000% 60.000% main' 'lost -10.000% 50.000% 40.000% ns::f'
	counts _ZN3old1fEi $'5\t4\t3\t2' >a
	sed s/old/new/ a >b
	ok prof-diff -C --renames a b
	prints '_ZN3old1fEi _ZN3new1fEi'
}

@test "demangle: prof-cover and prof-fit, on instances of a template" {
	need_llvm 22 clang
	put 'template <class T> T twice(T a, int) { return a + a; }' \
		'int main() { return twice(0, 0) + twice(0L, 0) + twice(0L, 0); }' >app.cc
	put 'int main() { return 0; }' >new.cc
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -o app app.cc
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -o new new.cc
	LLVM_PROFILE_FILE=run ./app
	ok prof-cover -C --type func -b app run
	same "$(cut -f 5,6 <<<"$output" | tr '\t' ' ')" "$(put '1 int twice<int>(int, int)' '2 long twice<long>(long, int)' '1 main')"
	ok prof-cover --short-names --each --type func -b app run
	same "$(cut -f 5- <<<"$output" | tr '\t' ' ')" "$(put '3 twice run' '1 main run')"
	ok prof-cover -C --format lcov -b app run
	same "$(sort <<<"$output")" "$(prof-cover --format lcov -b app run | c++filt | sort)"
	exits 2 prof-cover --short-names --format lcov -b app run
	ok prof-fit -C -b new run
	same "$(sed 1d <<<"$output" | cut -f 3)" "$(put 'long twice<long>(long, int)' 'int twice<int>(int, int)')"
	ok prof-fit --short-names -b new run
	prints 'applies 25.000%' 'missing 75.000% twice'
}

@test "demangle: prof-cover, on a static function that is shown without its file" {
	need_llvm 22 clang
	put 'static int own(int) { return 0; }' 'int main() { return own(1); }' >app.cc
	llvm 22 clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=. -o app app.cc
	LLVM_PROFILE_FILE=run ./app
	ok prof-cover -C --type func -b app run
	prints 'app.cc func 1 - 1 own(int)' 'app.cc func 2 - 1 main'
}

@test "demangle: Rust's arrays leave a folded stack whole, and its hashes go" {
	# shellcheck disable=SC2016 # rustc's escapes
	local legacy='_ZN45_$LT$$u5b$T$u3b$$u20$N$u5d$$u20$as$u20$Tr$GT$1f17h'
	put '_RNvC1m4main:10:0' " 1: ${legacy}0123456789abcdefE:3" '  1: 3' " 2: ${legacy}fedcba9876543210E.llvm.7:4" '  1: 4' >in
	ok prof-fold --short-names in
	same "$output" "$(put 'm::main 3' 'm::main;<[T: N] as Tr>::f 7')"
}

# shortens PREFIX: each line of the input is what a demangler prints, a bar, and the short name.
shortens() {
	local full short
	while IFS='|' read -r full short; do
		put "$full" >answer
		counts "$1" 1 >in
		same "$(prof-top --short-names in | sed 1,2d | cut -f 4)" "$short" || return
	done
}

@test "demangle: short names of C++" {
	demangler 'cat answer'
	shortens _Z1f <<-'END'
		std::vector<int, std::allocator<int> >::push_back(int const&) &&|std::vector::push_back
		unsigned long const* ns::f<a<b>, ((1)>(2))>(int) const|ns::f
		bool operator<<int>(A<int>, A<int>)|operator<
		bool operator< <int>(A<int>, A<int>)|operator<
		S& operator<<<char>(S&, char)|operator<<
		A::operator<<(int)|A::operator<<
		A::operator<=>(A const&) const|A::operator<=>
		A<int>::operator->() const|A::operator->
		A::operator()(int)|A::operator()
		operator new[](unsigned long)|operator new[]
		A::operator std::vector<int> const&() const|A::operator std::vector const&
		A::operator void (*)(int)() const|A::operator void (*)(int)
		void f<&A::operator>(A)>()|f
		(anonymous namespace)::A::name[abi:cxx11]()|(anonymous namespace)::A::name
		int (anonymous namespace)::f<int>()|(anonymous namespace)::f
		f(int) const::{lambda(int)#2}::operator()(int) const|f::{lambda#2}::operator()
		auto f(int)::'lambda'(auto)::operator()<int>(int) const|f::'lambda'::operator()
		void (*handler<int>(int))(char)|handler
		int (A::*member<int>())(char)|member
		decltype ({parm#1}->x) get<A>(A)|get
		std::enable_if<N < 3, void>::type f<2>()|f
		non-virtual thunk to A<int>::f()|non-virtual thunk to A::f
		public: virtual void __cdecl `anonymous namespace'::A<int>::f(int) const|`anonymous namespace'::A::f
		operators::cooperator(int)|operators::cooperator
		broken<int(|broken<int(
	END
}

@test "demangle: short names of Rust" {
	demangler 'cat answer'
	shortens _RNvC1m1f <<-'END'
		core[a1b2]::ptr::drop_in_place::<m[3c]::S<fn() -> u8>>|core::ptr::drop_in_place
		<alloc::vec::Vec<<T as I>::Item> as core::ops::Index<usize>>::index|<alloc::vec::Vec as core::ops::Index>::index
		core::slice::<impl [T]>::iter::{closure#0}|core::slice::<impl [T]>::iter::{closure#0}
	END
}
