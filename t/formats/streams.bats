#!/usr/bin/env bats
# Raw files with several profiles: runs in a row, and the images of one run.
# t/unit/stream.c tries every cut.

load ../helpers
load ../heap

# run_of PROGRAM: leaves PROGRAM.profraw.
run_of() { rm -f "$1.profraw" && LLVM_PROFILE_FILE=$1.profraw "./$1"; }

# Leaves app, which calls plug in libplug.so 9 times through a pointer.
build_plugged() {
	put 'int plug(int x) { return x; }' >plug.c
	put 'int plug(int); int (*volatile call)(int) = plug;' \
		'int main(void) { for (int i = 0; i < 9; i++) call(i); }' >app.c
	llvm 22 clang -fprofile-generate -fPIC -shared plug.c -o libplug.so
	llvm 22 clang -fprofile-generate -fPIE -pie app.c ./libplug.so -o app
	run_of app
}

targets() { awk -v type="${1-icall}" '$2 == type { print $5, $6 }' <<<"$output"; }

@test "streams: a cut run takes nothing from the next" {
	head -c 700 "$RUN" >short
	cat "$RUN" short "$RUN" >stream
	refuses 'stream: offset *truncated*' prof-merge stream
	loses truncated '0 0 0 1' prof-merge --damaged=salvage stream
	same "$output" "$(prof-merge --damaged=salvage "$RUN" short "$RUN" 2>/dev/null)"
}

@test "streams: nor does one that needs correlation" {
	local base=$INSTR/llvm-22/corr-debug
	head -c 187 "$base.profraw" >short
	cat short "$base.profraw" >stream
	loses truncated '0 0 0 1' prof-merge --damaged=salvage -b "$base.elf" stream
	same "$output" "$(prof-merge --damaged=salvage -b "$base.elf" short "$base.profraw" 2>/dev/null)"
}

@test "streams: a hash that spells the magic number starts no profile" {
	cp "$INSTR/llvm-22/ir.profraw" run
	poke run $((128 + $(le run 16 8) + 8)) '\x81rforpl\xff'
	ok prof-merge run
	[[ $output == *0xff6c70726f667281* ]]
}

@test "streams: prof-check names only the releases that read every profile" {
	cat "$RUN" "$RUN" >same
	cat "$TROUBLE/run-clang17.profraw" "$RUN" >versions
	cat "$INSTR/llvm-22/ir.profraw" "$INSTR/llvm-22/fe.profraw" >kinds
	{ cat "$RUN" && printf '\0' && cat "$RUN"; } >unaligned
	cat "$BASIC.memprofraw" "$BASIC.memprofraw" >dumps
	cat "$BASIC.memprofraw" "$DATA/memprof/llvm-22/deep-pie.memprofraw" >programs
	ok prof-check same versions kinds unaligned dumps programs
	same "$(cut -f 6 <<<"$output")" "$(put 19-22 - - - 22-23 -)"
}

@test "streams: a call into another image has its target, if the address is unambiguous" {
	local tool second
	need_llvm 22 clang
	build_plugged
	for tool in prof-merge prof-decode; do
		ok "$tool" app.profraw
		same "$(targets)" '9 plug'
	done
	ok prof-merge app.profraw app.profraw
	same "$(targets)" '18 plug'
	# Another library in the place of the first, as after dlclose.
	put 'int other(int x) { return x; }' \
		'__attribute__((no_profile_instrument_function)) int main(void) {}' >other.c
	llvm 22 clang -fprofile-generate other.c -o other
	run_of other
	second=$(LC_ALL=C grep -obUa rforpl app.profraw | awk -F : 'NR == 2 { print $1 - 1 }')
	bytes app.profraw $((second + 128 + $(le app.profraw $((second + 16)) 8) + 32)) 8 |
		dd of=other.profraw bs=1 seek=$((128 + $(le other.profraw 16 8) + 32)) conv=notrunc 2>/dev/null
	cat app.profraw other.profraw >stream
	ok prof-merge stream
	same "$(targets)" "9 $UNKNOWN"
}

@test "streams: runs of programs that share addresses keep their own targets and traces" {
	local name flags=(-fprofile-generate -ftemporal-profile)
	need_llvm 22 clang
	put 'int call(int (*f)(void)) { return f(); }' >call.c
	put 'int call(int (*)(void)); int NAME(void) { return 0; } int main(void) { return call(NAME); }' >app.c
	llvm 22 clang -fprofile-generate -fPIC -shared call.c -o libcall.so
	for name in a b; do
		llvm 22 clang -fprofile-generate -fno-pie -no-pie -DNAME=$name app.c ./libcall.so -o $name
		run_of $name
	done
	ok prof-merge <(cat a.profraw b.profraw)
	same "$(targets | sort)" "$(put '1 a' '1 b')"
	for name in a b; do
		llvm 22 clang "${flags[@]}" -DNAME=$name app.c call.c -o $name
		run_of $name
	done
	ok prof-merge <(cat a.profraw b.profraw)
	same "$(awk '$2 == "trace" { print $6, $7, $8, $9 }' <<<"$output" | sort)" "$(put 'main call a ' 'main call b ')"
}

@test "streams: a call through another image's vtable has its target" {
	local flags=(-fprofile-generate -mllvm -enable-vtable-value-profiling -O1 -fno-rtti) tool
	need_llvm 22 clang
	put 'struct Shape { virtual int area(); }; Shape *make();' >shape.h
	put '#include "shape.h"' 'int Shape::area() { return 0; } Shape *make() { static Shape s; return &s; }' >shape.cc
	put '#include "shape.h"' 'int main() { return make()->area(); }' >app.cc
	llvm 22 clang "${flags[@]}" -fPIC -shared shape.cc -o libshape.so
	llvm 22 clang "${flags[@]}" app.cc ./libshape.so -o app
	run_of app
	for tool in prof-merge prof-decode; do
		ok "$tool" app.profraw
		same "$(targets vtable)" '1 _ZTV5Shape'
	done
}

@test "streams: each unit of a program may keep its records in another place" {
	local cc=(llvm 22 clang -g -fprofile-instr-generate -fcoverage-mapping) unit units want
	need_llvm 22 clang
	put 'inline int shared(int x) { return x > 1 ? x : 0; }' 'int a(int), b(int), c(int);' >all.h
	put '#include "all.h"' 'int main() { return a(1) + b(2) + b(2) + c(3) != 7; }' >main.cc
	for unit in a b c; do
		put '#include "all.h"' "int $unit(int x) { return shared(x); }" >"$unit.cc"
	done
	"${cc[@]}" main.cc a.cc b.cc c.cc -o app
	run_of app
	want=$(prof-merge app.profraw | grep -w func)
	"${cc[@]}" -c main.cc c.cc
	"${cc[@]}" -mllvm -profile-correlate=binary -c a.cc
	"${cc[@]}" -mllvm -profile-correlate=debug-info -c b.cc
	for units in 'a.o b.cc c.o' 'c.o b.o a.cc' 'b.o c.o a.o'; do
		# shellcheck disable=SC2086 # several words
		"${cc[@]}" -Wl,--build-id main.o $units -o app
		run_of app
		ok prof-merge -b app app.profraw
		same "$(grep -w func <<<"$output")" "$want"
		warns 'no known function' prof-merge app.profraw
		same "$(prof-check -b app app.profraw | cut -f 6)" -
	done
	mkdir runs && mv app.profraw runs
	warns 'no known function*left in place' prof-collect total runs
	ok prof-collect -b app total runs
	same "$(prof-merge total | grep -w func | cut -f 1,3,5-)" "$(cut -f 1,3,5- <<<"$want")"
}
