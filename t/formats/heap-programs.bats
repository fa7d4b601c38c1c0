#!/usr/bin/env bats
# What a raw heap profile needs of its program and of the symbolizer, and what it does not.
# shellcheck disable=SC2016,SC2154 # the scripts expand these; find_llvm sets $llvm_tool

load ../helpers
load ../heap

# header_of FILE SECTION: the offset of its header.
header_of() {
	local number
	number=$(llvm 22 llvm-readelf -S -W "$1" | sed -n "s/^ *\[ *\([0-9]*\)\] $2 .*/\1/p")
	echo $(($(le "$1" 40 8) + 64 * ${number:?}))
}

# spoil SECTION HOW: a copy of basic.exe, named app.
spoil() {
	local at
	cat "$BASIC.exe" >app
	at=$(header_of app "$1")
	case $2 in
	outside) poke app $((at + 27)) '\x7f' ;;
	compressed) poke app $((at + 9)) '\x08' ;;
	esac
}

# profiled NAME CLANG-OPTION...: app and raw, where main calls outer, into which NAME is inlined.
profiled() {
	put 'char *volatile sink;' "static void inner() asm(\"$1\");" \
		'__attribute__((always_inline)) static void inner() { sink = new char[5]; }' \
		'extern "C" __attribute__((noinline)) void outer() { inner(); }' \
		'int main() { outer(); }' >"${source:=a.cpp}"
	llvm 22 clang --driver-mode=g++ -O1 -g -fmemory-profile -fno-omit-frame-pointer \
		-Wl,--build-id "${@:2}" -o app "$source"
	MEMPROF_OPTIONS=log_path=stdout ./app >raw
}

# allocates NAME: the one context of that program.
allocates() {
	ok prof-merge -b app raw
	same "$(awk '$6 == 5 { print $1, $3 }' <<<"$output")" "$1 main:0/14,outer:0/53,.:0/61i"
}

@test "heap programs: a long name in many deep stacks is held to the limit on growth" {
	need_symbolizer
	put 'char *volatile sink;' "void down(int n) asm(\"$(printf %0100000d 0 | tr 0 n)\");" \
		'void down(int n) { sink = new char[5]; if (n) down(n - 1); }' \
		'int main(int argc, char **) { down(argc > 1 ? 150 : 3); }' >a.cpp
	llvm 22 clang --driver-mode=g++ -O0 -g -fmemory-profile -Wl,--build-id -o app a.cpp
	MEMPROF_OPTIONS=log_path=stdout ./app >shallow
	MEMPROF_OPTIONS=log_path=stdout:malloc_context_size=200 ./app more >deep
	ok prof-merge -b app -o out shallow
	exits 1 prof-decode -b app -o /dev/null deep
	says 'prof-decode: deep: repeated names, deep stacks *'
}

@test "heap programs: damage to a section that is not needed changes nothing" {
	need_llvm 22 llvm-readelf
	need_symbolizer
	local section how
	memory_facts "$BASIC.yaml" >want
	for section in .comment .symtab .strtab; do
		for how in outside compressed; do
			spoil "$section" "$how"
			prof-merge -b app "$BASIC.memprofraw" | heap_facts | diff want -
		done
	done
}

@test "heap programs: damaged debug information stops only the job that needs it" {
	need_llvm 22 llvm-readelf
	need_symbolizer
	local section how
	for section in .debug_str .debug_line .debug_abbrev; do
		for how in outside compressed; do
			spoil "$section" "$how"
			refuses "app: section $section: *" prof-merge -b app "$BASIC.memprofraw"
			ok prof-merge -b app "$BASIC.v3.profdata"
			[[ $output == *"$ARCHIVE"* ]]
		done
	done
}

@test "heap programs: a program without its line table is refused" {
	need_llvm 22 llvm-objcopy
	llvm 22 llvm-objcopy --remove-section=.debug_line "$BASIC.exe" app
	refuses 'app: no debug information*' prof-merge -b app "$BASIC.memprofraw"
}

@test "heap programs: debug sections in zstd are left to the symbolizer" {
	need_llvm 22 clang llvm-objcopy
	need_symbolizer
	profiled inner
	llvm 22 llvm-objcopy --compress-debug-sections=zstd app
	allocates inner
	profiled 'a\nb'
	llvm 22 llvm-objcopy --compress-debug-sections=zstd app
	allocates a%0Ab
}

@test "heap programs: for zstd, a symbolizer with a release in its name is preferred" {
	need_llvm 22 llvm-objcopy
	need_symbolizer
	llvm 22 llvm-objcopy --compress-debug-sections=zstd "$BASIC.exe" app
	mkdir path
	put '#!/bin/sh' "while read -r address; do printf '??\n  Filename: ??\n  Line: 0\n  Column: 0\n\n'; done" >path/llvm-symbolizer
	chmod +x path/llvm-symbolizer
	local merge=(env -u LLVM_SYMBOLIZER PATH="$PWD/path" "$(command -v prof-merge)" -b app "$BASIC.memprofraw")
	need_no_emulator 'posix_spawn does not report a missing program'
	exits 1 "${merge[@]}"
	mentions 'zstd, which needs llvm-symbolizer 16'
	ln -s "$LLVM_SYMBOLIZER" path/llvm-symbolizer-22
	"${merge[@]}" | heap_facts | diff <(memory_facts "$BASIC.yaml") -
}

@test "heap programs: a newline in a name or a path makes no frame" {
	need_llvm 22 clang
	need_symbolizer
	local source=$'a\nb.cpp'
	profiled 'a\nb\r' -gdwarf-4
	allocates a%0Ab%0D
	source=$'a\n\n  Line: 1\n  Column: 2\nb.cpp'
	profiled '\na\n  Filename: x\n  Line: 1\n  Column: 2\n\nb' -gz=zlib
	allocates %0Aa%0A%20%20Filename:%20x%0A%20%20Line:%201%0A%20%20Column:%202%0A%0Ab
}

@test "heap programs: the answers of llvm-symbolizer 11 give LLVM 22's stacks" {
	put '#!/bin/sh' 'while read -r address; do' \
		'sed -n "/^$(printf 0x%x "$address")\$/,/^\$/p" "$ANSWERS" | sed 1d' 'done' >old
	chmod +x old
	grep -q '^Function start line' "$HEAP/llvm-11/basic.answers"
	memory_facts "$BASIC.yaml" >want
	ANSWERS=$HEAP/llvm-11/basic.answers LLVM_SYMBOLIZER=$PWD/old \
		prof-merge -b "$BASIC.exe" "$BASIC.memprofraw" | heap_facts | diff want -
}

@test "heap programs: an answer in another form is refused, without waiting for more" {
	local answer
	for answer in '\n' 'f\na.c:1:2\n\n' 'f\n  Filename: a.c\n  Line: 1\n\n'; do
		put '#!/bin/sh' "while read -r address; do printf '$answer'; done" >odd
		chmod +x odd
		LLVM_SYMBOLIZER=$PWD/odd refuses '*a malformed answer*' prof-merge -b "$BASIC.exe" "$BASIC.memprofraw"
	done
}

@test "heap programs: names of clang 17 keep .part.N, even if its debug strings are in zstd" {
	need_llvm 22 llvm-objcopy
	need_symbolizer
	local odd=$HEAP/llvm-17/odd program
	memory_facts "$odd.yaml" >want
	grep -q "$(md5 beta.part.4) alloc" want
	llvm 22 llvm-objcopy --compress-debug-sections=zstd "$odd.exe" zstd.exe
	for program in "$odd.exe" zstd.exe; do
		prof-merge -b "$program" "$odd.memprofraw" | heap_facts | diff want -
	done
}
