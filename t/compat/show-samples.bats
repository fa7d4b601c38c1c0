#!/usr/bin/env bats
# prof-data show --sample, beside that of llvm-profdata 22.
# shellcheck disable=SC2154 # `run` sets $output

load ../helpers

FILES=$DATA/sample/llvm-22

# agree ARGUMENT...: both tools succeed and print the same, but that our JSON escapes DEL.
agree() {
	need_llvm 22
	llvm 22 llvm-profdata show --sample "$@" | sed $'s/\177/\\\\u007f/' >theirs
	prof-data show --sample "$@" >ours
	diff -u theirs ours || fail "show --sample $*"
}

@test "functions, summary and hot list of every kind of profile" {
	for file in "$FILES"/{calc,cs,csprobe,fs,odd,preinlined,probe,vtable}.extbinary.prof \
		"$FILES"/{calc.binary.prof,calc.split.prof,calc-md5.md5.prof,cs-md5.md5.prof} \
		"$FILES"/{cs-md5,preinlined,vtable}.proftext "$DATA"/sample/{src/calc.gcov,llvm-12/cs.extbinary.prof}; do
		agree --detailed-summary --hot-func-list "$file"
	done
}

@test "JSON" {
	put $'quote"back\\slash\ttab\001\177\377\342\202e\303\251:1:1' ' 1: 1' >awkward
	for file in "$FILES"/{odd.proftext,calc-md5.md5.prof,csprobe.proftext} awkward; do
		agree --show-format=json "$file"
	done
	agree --json --all-functions --function=gcd "$FILES/calc.proftext"
	refuses '*JSON lists all functions*' prof-data show --sample --json --function=gcd "$FILES/calc.proftext"
}

@test "one function is found by its whole name, or by its hash" {
	agree --function=gcd --topn=2 "$FILES/calc.proftext"
	agree --function=gcd "$FILES/calc-md5.md5.prof"
	agree --function=gc --hot-func-list "$FILES/calc.proftext"
	agree --function=main "$FILES/cs.proftext"
}

@test "vtables are listed after a line, and after the last function inlined at their place" {
	put f:10:1 ' 1: 5' ' 1: vtables b:7 a:1 ' ' 2: vtables c:1 ' ' 3: 1' ' 3: h:5' '  1: 5' ' 3: g:0' \
		' 3: vtables d:1 ' >in
	agree in
}

@test "equally hot functions come in the order of LLVM's hash table" {
	[ "$(uname)" = Linux ] || skip "LLVM may be built on another C++ library"
	for count in 13 14 300; do
		awk -v n=$count 'BEGIN { while (n--) printf "f%d:%d:0\n 1: 9\n", n, n % 2 }' >in
		agree --hot-func-list in
	done
}

@test "the summary is the stored one" {
	cp "$FILES/calc.binary.prof" in
	poke in 10 '\x81'
	agree --detailed-summary in
}

@test "the symbol list, which does not give names to hashes" {
	agree --show-prof-sym-list "$FILES/calc.symlist-zlib.prof"
	llvm 22 llvm-profdata merge --sample --use-md5 -o hashed "$FILES/calc.symlist.prof"
	agree --show-prof-sym-list hashed
	ok prof-data show --sample --show-prof-sym-list "$FILES/calc.proftext"
	same "${output##*$'\n'}" '======== Dump profile symbol list ========'
}

@test "sections" {
	for file in "$FILES"/{calc.{partial,split,symlist-zlib},cs-md5.md5,{csprobe,fs,preinlined}.extbinary}.prof \
		"$DATA/sample/llvm-11/calc-md5.md5.prof"; do
		agree --show-sec-info-only "$file"
	done
	warns 'no sections' prof-data show --sample --show-sec-info-only "$FILES/calc.binary.prof"
	prints
}

@test "lines are shown as the profile that they make" {
	need_llvm 22
	prof-decode "$FILES/calc.extbinary.prof" | shuffle 1 | prof-data show --sample --detailed-summary - >ours
	llvm 22 llvm-profdata show --sample --detailed-summary "$FILES/calc.extbinary.prof" | diff - ours
}

@test "what is no sound sample profile is refused" {
	touch empty
	head -c 300 "$FILES/calc.extbinary.prof" >short
	refuses 'empty: not a sample profile' prof-data show --sample empty
	refuses '*: not a sample profile' prof-data show --sample "$RUN"
	refuses 'short: *truncated*' prof-data show --sample short
	refuses 'missing: *' prof-data show --sample missing
}

# bats test_tags=corpus
@test "corpus: a file of each release, and production profiles" {
	need_corpus
	for file in "$PROF_CORPUS"/sample/llvm-*/odd.binary.prof "$PROF_CORPUS"/public/{*.afdo,*.gcov,*.extbin.*}; do
		agree --detailed-summary --hot-func-list "$file"
	done
}
