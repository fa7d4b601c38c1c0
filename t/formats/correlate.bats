#!/usr/bin/env bats
# Raw counter profiles without names, and the programs that have them.

load ../helpers
load ../heap

SRC=$DATA/src
DEBUG=$INSTR/llvm-22/corr-debug
BINARY=$INSTR/llvm-22/corr-binary
BY_DWARF=(-g -mllvm -profile-correlate=debug-info)
BY_SECTIONS=(-mllvm -profile-correlate=binary)

# gives TEXT ARGUMENT...: merged and decoded, the inputs have the facts of LLVM's text.
gives() {
	local tool want
	want=$(OLD_NAMES=1 text_facts "$1")
	for tool in prof-merge prof-decode; do
		ok "$tool" "${@:2}"
		same "$(line_facts <<<"$output")" "$want" || return
	done
}

# build PROGRAM CLANG-ARGUMENT...: and run it, leaving PROGRAM.profraw.
build() {
	llvm 22 clang -Wl,--build-id -o "$@"
	rm -f "$1.profraw"
	LLVM_PROFILE_FILE=$1.profraw "./$1" >/dev/null
}

# agrees OPTION PROGRAM: with LLVM, given the program by that option.
agrees() {
	llvm 22 llvm-profdata merge "$1=$2" --text -o want "$2.profraw" 2>/dev/null
	gives want -b "$2" "$2.profraw"
}

# shows PROGRAM: prof-data describes its debug information as LLVM does.
shows() {
	local option
	for option in --show-format=yaml --show-prof-sym-list; do
		ok prof-data show --debug-info="$1" "$option"
		same "$output" "$(llvm 22 llvm-profdata show --debug-info="$1" "$option" 2>/dev/null)" || return
	done
}

id_of() { bytes "$1" 136 20 | od -An -v -tx1 | tr -d ' \n'; } # of a raw file of version 10

# file_under DIRECTORY ID PROGRAM
file_under() {
	mkdir -p "$1/.build-id/${2:0:2}"
	cp "$3" "$1/.build-id/${2:0:2}/${2:2}.debug"
}

without_id() {
	{ bytes "$1" 0 16 && printf '\0\0\0\0\0\0\0\0' && bytes "$1" 24 104 && tail -c +161 "$1"; } >"$2"
}

@test "correlate: stored programs give LLVM's answers" {
	local text
	for text in "$INSTR"/*/corr-*.proftext ${PROF_CORPUS:+"$PROF_CORPUS"/instr/*/corr-*.proftext}; do
		gives "$text" -b "${text%.*}.elf" "${text%text}raw"
	done
}

@test "correlate: the bitmaps that LLVM 23 describes in DWARF" {
	gives "$INSTR/llvm-23/mcdc.proftext" -b "$INSTR/llvm-23/corr-mcdc.elf" "$INSTR/llvm-23/corr-mcdc.profraw"
}

@test "correlate: many runs of two programs, on several threads" {
	local i other=$INSTR/llvm-16/corr-debug
	mkdir runs
	for i in {1..20}; do
		cp "$DEBUG.profraw" "runs/$i-a"
		cat "$other.profraw" "$other.profraw" >"runs/$i-b"
	done
	exits 0 prof-merge -j 4 -b "$DEBUG.elf" -b "$other.elf" runs
	same "$(line_facts <<<"$output")" "$(prof-merge -w "20,$DEBUG.proftext" -w "40,$other.proftext" 2>/dev/null | line_facts)"
}

@test "correlate: a missing or wrong program is named, and never skipped" {
	local id
	id=$(id_of "$DEBUG.profraw")
	refuses "*corr-debug.profraw: *needs correlation*$id*-b or --debug-file-directory" \
		prof-merge --damaged=skip "$DEBUG.profraw"
	refuses "*made by a program with build id $id, but *corr-binary.elf has build id $(id_of "$BINARY.profraw")" \
		prof-merge --damaged=skip -b "$BINARY.elf" "$DEBUG.profraw"
	exits 1 prof-check "$DEBUG.profraw"
	[[ $output == *unreadable*correlation* ]]
	ok prof-check -b "$DEBUG.elf" "$DEBUG.profraw"
	same "$(cut -f 5,7 <<<"$output")" $'9\tsound'
}

@test "correlate: without a build id, the one program that fits" {
	without_id "$DEBUG.profraw" run
	gives "$DEBUG.proftext" -b "$DEBUG.elf" run
	notes "$BINARY.elf names nothing" prof-merge -b "$BINARY.elf" -b "$DEBUG.elf" run
	same "$output" "$(prof-merge -b "$DEBUG.elf" run)"
	refuses 'run: it has no build id, and no program given has its 27 counters' prof-merge -b "$BINARY.elf" run
	cp "$DEBUG.elf" twin
	refuses 'run: *could have been made by twin or *' prof-merge -b twin -b "$DEBUG.elf" run
}

@test "correlate: programs are found by build id" {
	local id
	id=$(id_of "$DEBUG.profraw")
	mkdir empty
	file_under debug "$id" "$DEBUG.elf"
	file_under debug "$(id_of "$BINARY.profraw")" "$BINARY.elf"
	gives "$DEBUG.proftext" --debug-file-directory empty --debug-file-directory debug "$DEBUG.profraw"
	gives "$BINARY.proftext" --debug-file-directory=debug -b "$DEBUG.elf" "$BINARY.profraw"
	refuses "*$id, but empty has no file for it" prof-merge --debug-file-directory empty "$DEBUG.profraw"
	refuses 'gone: No such file or directory' prof-merge --debug-file-directory gone "$DEBUG.profraw"
	file_under wrong "$id" "$BINARY.elf"
	refuses 'wrong/*.debug: its build id is not the one in its name' prof-merge --debug-file-directory wrong "$DEBUG.profraw"
}

@test "correlate: so is the program of a raw heap profile" {
	need_llvm 22 llvm-readelf
	need_symbolizer
	file_under debug "$(llvm 22 llvm-readelf -n "$BASIC.exe" 2>/dev/null | awk '/Build ID/ { print $3 }')" "$BASIC.exe"
	ok prof-merge --debug-file-directory debug "$BASIC.memprofraw"
	same "$output" "$(prof-merge -b "$BASIC.exe" "$BASIC.memprofraw")"
}

@test "correlate: a truncated run is damaged, and its whole functions can be salvaged" {
	head -c 184 "$DEBUG.profraw" >short
	refuses 'short: offset *truncated in the counters*' prof-merge -b "$DEBUG.elf" short
	loses truncated '0 0 0 1' prof-merge -b "$DEBUG.elf" --damaged=salvage short
	functions_are twice negate
}

@test "correlate: an ordinary run that has lost its number of functions can be skipped" {
	cp "$INSTR/llvm-22/ir.profraw" run
	poke run 24 '\x00'
	loses 'no names' '0 0 1 0' prof-merge --damaged=skip run
}

@test "correlate: damaged debug information is refused with its place" {
	local info=924 # where .debug_info starts
	cp "$DEBUG.elf" program
	poke program $((info + 4)) '\x09'
	refuses 'program: section .debug_info: offset 0: not DWARF of version 2 to 5' prof-merge -b program "$DEBUG.profraw"
	cp "$DEBUG.elf" program
	poke program $((info + 12)) '\x7f'
	refuses 'program: section .debug_info: offset 12: an unknown abbreviation' \
		prof-merge --damaged=skip -b program "$DEBUG.profraw"
}

@test "correlate: fresh builds with each kind of DWARF" {
	local options
	need_llvm 22 clang
	for options in '-gdwarf-4 -fprofile-instr-generate' '-gdwarf-5 -gdwarf64 -gz=zlib -O2 -fprofile-generate -mllvm -disable-vp'; do
		# shellcheck disable=SC2086 # several words
		build app "${BY_DWARF[@]}" $options "$SRC/calls.c" "$SRC/util.c"
		agrees --debug-info app
		shows app
	done
}

@test "correlate: C++, whose inline functions come from several units" {
	need_llvm 22 clang llvm-objcopy
	mkdir include
	put 'template <class T> struct Box { T v; T get() const; };' \
		'template <class T> T Box<T>::get() const { return v > 1 ? v : -v; }' >include/box.h
	put '#include "include/box.h"' 'extern "C" int null(int n) { return Box<int>{n}.get(); }' >one.cc
	put '#include "include/box.h"' 'extern "C" int null(int);' \
		'int main(int n, char **) { return [&] { return null(2) + Box<int>{n}.get(); }() != 1; }' >two.cc
	build app "${BY_DWARF[@]}" -fdebug-types-section -fprofile-instr-generate one.cc two.cc
	agrees --debug-info app
	shows app
	llvm 22 llvm-objcopy --strip-all app stripped
	refuses 'stripped: no debug information describes its counters*' prof-merge -b stripped app.profraw
	gives want -b stripped -b app app.profraw
	build app "${BY_SECTIONS[@]}" -fprofile-generate one.cc two.cc
	agrees --binary-file app
}

@test "correlate: a shared library and bitmaps give what an ordinary build gives" {
	local mcdc=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc)
	need_llvm 22 clang
	put 'int both(int a, int b) { return a && b; }' >both.c
	put 'int both(int, int);' 'int main(int n, char **v) { return both(n, 0) || !v; }' >main.c
	llvm 22 clang "${mcdc[@]}" -shared -fPIC -o both.so both.c
	build app "${mcdc[@]}" main.c ./both.so
	llvm 22 llvm-profdata merge --text -o want app.profraw
	llvm 22 clang "${mcdc[@]}" "${BY_SECTIONS[@]}" -Wl,--build-id -shared -fPIC -o both.so both.c
	build app "${mcdc[@]}" "${BY_SECTIONS[@]}" main.c ./both.so
	gives want -b app -b both.so app.profraw
	refuses 'app.profraw: made by a program with build id *, but app has *' prof-merge -b app app.profraw
	build app "${mcdc[@]}" "${BY_DWARF[@]}" main.c ./both.so
	warns 'bitmaps are left out, since app does not describe them' prof-merge -b app -b both.so app.profraw
}

@test "correlate: programs of 32 bits, and big-endian ones" {
	local target triple order magic version
	need_llvm 22 clang ld.lld
	put 'int f(int n) { return n ? 2 : 3; }' 'void _start(void) {}' >tiny.c
	for target in 'i386 little 0xff6c70726f665281 4' 'powerpc big 0xff6c70726f665281 5' 'powerpc64 big 0xff6c70726f667281 4'; do
		read -r triple order magic version <<<"$target"
		endian=$order words "$magic" 10 0 0 0 3 0 0 0 0 0 0 0 0 0 2 700 50 1 >run
		llvm 22 clang --target="$triple-linux-gnu" -fprofile-instr-generate "${BY_DWARF[@]}" -gdwarf-"$version" -c -o dwarf.o tiny.c
		llvm 22 clang --target="$triple-linux-gnu" -fprofile-instr-generate "${BY_SECTIONS[@]}" -c -o sections.o tiny.c
		llvm 22 ld.lld -o dwarf dwarf.o
		llvm 22 ld.lld -o sections sections.o
		ok prof-merge -b dwarf run
		same "$(cut -f 1,5- <<<"$output")" $'_start\t1\nf\t700\t50'
		same "$(prof-merge -b sections run)" "$output"
		shows dwarf
	done
}
