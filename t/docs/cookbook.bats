#!/usr/bin/env bats
# share/doc/cookbook.md: every recipe prints what the page shows, and LLVM agrees with what it makes.

load ../helpers

PAGE=$TOP/share/doc/cookbook.md

# extract: for each console block, recipes/N.sh, with its heading as a comment, and its output in recipes/N.out.
extract() {
	mkdir recipes
	awk '
	/^```/ {
		close(script)
		close(shown)
		if (!(inside = $0 == "```console"))
			next
		script = "recipes/" ++n ".sh"
		shown = "recipes/" n ".out"
		print heading >script
		printf "" >shown
		next
	}
	!inside && /^##/ { heading = $0 }
	inside && /^[$>] / { print substr($0, 3) >script; next }
	inside { print >shown }' "$PAGE"
}

# cook SCRIPT: run it in a fresh copy of the inputs, which is left in kitchen/.
cook() {
	rm -rf kitchen
	cp -R "$COOKBOOK" kitchen
	chmod -R u+w kitchen
	(cd kitchen && bash -eu -o pipefail "../$1" </dev/null 2>&1)
}

# all_recipes AWK: with that program as awk.
all_recipes() {
	local script count=0 failed=0
	need "$1"
	extract
	mkdir path
	ln -s "$(command -v "$1")" path/awk
	for script in recipes/*.sh; do
		count=$((count + 1))
		PATH=$PWD/path:$PATH cook "$script" >got && diff -u "${script%.sh}.out" got && continue
		put "failed: $(head -n 1 "$script")" "$(cat got)"
		failed=$((failed + 1))
	done
	same "$failed" 0
	same "$count" "$(grep -c '^###' "$PAGE")"
}

# recipe HEADING: run that one, and go to its files.
recipe() {
	extract
	cook "$(grep -l -F -x "### $1" recipes/*.sh)" >/dev/null
	cd kitchen || return
}

# compile RELEASE PROFILE [DIRECTORY [OPTION...]]: the IR of the program's main.c, in main.ll.
compile() {
	local top=${3:-src}
	[ -d "$top" ] || cp -R "$DATA/src" "$top"
	llvm "$1" clang -O2 -Werror "${@:4}" -fprofile-use="$2" -S -emit-llvm -o main.ll "$top/app/main.c"
}

# entered COUNT: some function of main.ll has this entry count.
entered() { grep -q "\"function_entry_count\", i64 $1}" main.ll; }

@test "cookbook: every recipe prints what the page shows, under gawk" { all_recipes gawk; }
@test "cookbook: every recipe prints what the page shows, under mawk" { all_recipes mawk; }

@test "cookbook: clang 16 refuses the new profile, and uses the converted one" {
	need_llvm 16 clang
	recipe 'Use a new profile with an old clang'
	run ! compile 16 app.profdata
	[[ $output == *'unsupported instrumentation profile format version'* ]]
	run -0 compile 16 old.profdata src -Wno-error=backend-plugin
	[[ $output == *'(hash mismatch) op_mul '*'1 warning generated.' ]]
	entered 9000
}

@test "cookbook: without its targets a function keeps its counts, and no call is promoted" {
	need_llvm 22 clang
	recipe 'Drop indirect call targets'
	compile 22 app.profdata
	grep -q 'call .*@op_add(' main.ll
	compile 22 direct.profdata
	run ! grep 'call .*@op_add(' main.ll
	grep -q '^define .*@work(.*!prof' main.ll
}

@test "cookbook: the map of renames gives moved static functions their counts" {
	need_llvm 22 clang
	recipe 'Follow renames without knowing the rule'
	compile 22 app.profdata lib
	run ! entered 9000
	compile 22 renamed.profdata lib
	entered 9000
}

@test "cookbook: the functions that never ran are found for a sparse profile too" {
	need_llvm 22
	recipe 'Find functions that never ran'
	llvm 22 llvm-profdata merge --sparse -o app.profdata runs/*
	run ! grep -a on_error app.profdata
	same "$(bash "$(grep -l 'never ran$' ../recipes/*.sh)")" on_error
}

# With 6009 blocks, an average of exactly 200 seconds comes out lower in single precision.
@test "cookbook: the heap guide's edit makes many busy blocks cold" {
	local edit build=(clang --driver-mode=g++ -O1 -gmlt -fdebug-info-for-profiling busy.cpp)
	need_llvm 22 clang llvm-symbolizer
	# shellcheck disable=SC2154 # need_llvm sets it
	find_llvm 22 llvm-symbolizer && export LLVM_SYMBOLIZER=$llvm_tool
	put 'char *volatile sink;' '__attribute__((noinline)) void make_archive() { sink = new char[8]; }' \
		'int main() { for (int i = 0; i < 6009; i++) { make_archive(); *sink = 1; delete[] sink; } }' >busy.cpp
	llvm 22 "${build[@]}" -fmemory-profile -Wl,--build-id -o busy
	MEMPROF_OPTIONS=log_path=stdout ./busy >raw
	edit=$(grep -o "'.*/make_archive/.*'" "$TOP/share/doc/heap.md" | tr -d "'")
	prof-merge -b busy raw | mawk "$edit" | prof-encode -o cold
	llvm 22 "${build[@]}" -fmemory-profile-use=cold -mllvm -optimize-hot-cold-new -S -emit-llvm
	grep -q '@_Znam12__hot_cold_t(i64 8, i8 1)' busy.ll
}
