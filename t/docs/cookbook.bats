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
	cp -R "$DATA/cookbook" kitchen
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

@test "cookbook: clang takes the edited allocation for cold" {
	local build=(clang --driver-mode=g++ -O1 -gmlt -fdebug-info-for-profiling -S -emit-llvm "$DATA/memprof/src/basic.cpp")
	need_llvm 22 clang
	recipe 'Force an allocation cold'
	llvm 22 "${build[@]}" -fmemory-profile-use=basic.memprof -o before.ll
	run ! grep '"memprof"="cold"' before.ll
	llvm 22 "${build[@]}" -fmemory-profile-use=cold.memprof -o after.ll
	grep -q '"memprof"="cold"' after.ll
}
