#!/usr/bin/env bats
# A function or vtable keeps one identity, whichever release wrote or upgraded its file.
load ../helpers

# A run of an old compiler, in which main calls a static function.
old_run() {
	put :ir :temporal_prof_traces 1 1 1 main,s.c:one, s.c:one 1 1 100 main 2 1 1 1 0 1 1 s.c:one:100
}

@test "spellings: only the colon after the file changes, in old and in upgraded files" {
	need_llvm 16
	need_llvm 22
	local old=('v.m:__18-[V load:from:]_block_invoke' 'v.mm:_ZZ9-[V bar:]ENKUlvE_clEv' 'C:\v.m:+[V(c) a:]'
		'C:\src\a.c:f' 'a-[1]/b.c:f' 'a;b/c.c:f' 'a.c:asm:label' 'a.cc:n::f')
	local new=('v.m;__18-[V%20load:from:]_block_invoke' 'v.mm;_ZZ9-[V%20bar:]ENKUlvE_clEv' 'C:\v.m;+[V(c)%20a:]'
		'C:\src\a.c;f' 'a-[1]/b.c;f' 'a;b/c.c;f' 'a.c;asm:label' 'a.cc;n::f')
	local kept=('__8-[V x:y:]_block_invoke' 'n::g') release
	{ put :ir && printf '%s\n1\n1\n5\n' "${old[@]}" "${kept[@]}"; } >text
	for release in 16 22; do
		llvm "$release" llvm-profdata merge -o in text
		ok prof-decode in
		functions_are "${new[@]}" "${kept[@]// /%20}"
		prof-encode --llvm 16 -o out in
		same "$(llvm_facts 16 out)" "$(text_facts text)"
	done
}

@test "spellings: new names and global labels keep their colons" {
	put 'C:\a.c;f func 0x1 ir 1' 'a.c;asm:label func 0x1 ir 1' 'asm:label func 0x1 ir 1' | prof-encode -o in
	ok prof-merge in
	functions_are 'C:\a.c;f' 'a.c;asm:label' asm:label
}

@test "spellings: targets and traces of an upgraded file follow their function" {
	need_llvm 22
	old_run >old
	old_run | sed 's/s\.c:/s.c;/g' >new
	llvm 22 llvm-profdata merge -o upgraded old
	llvm 22 llvm-profdata merge -o both old new
	same "$(prof-decode upgraded | line_facts)" "$(text_facts new)"
	same "$(prof-merge upgraded | line_facts)" "$(text_facts new)"
	same "$(prof-merge both | line_facts)" "$(llvm 22 llvm-profdata merge --text new new | text_facts -)"
}

@test "spellings: a sum joins old names and their hashes in lines" {
	put 's.c:one func 0x1 ir,v13 1' 's.c;one func 0x1 ir,v13 2' 's.c:_ZTV1A vtname' 's.c;two func 0x1 ir,v13 4' \
		'f func 0x2 ir,v13 1' 'f icall 0x2 0 '{'1 s.c:one','2 s.c;one',"4 $(md5 s.c:two)"} \
		'f vtable 0x2 0 3 s.c:_ZTV1A' "- trace - - 1 s.c:one $(md5 s.c:two)" >in
	ok prof-merge in
	prints_set "s.c;one func $H1 ir,v13 3" "s.c;two func $H1 ir,v13 4" 's.c;_ZTV1A vtname - - -' "f func $H2 ir,v13 1" \
		"f icall $H2 0 "{'3 s.c;one','4 s.c;two'} "f vtable $H2 0 3 s.c;_ZTV1A" '- trace - - 1 s.c;one s.c;two'
}

@test "spellings: large upgraded files merge like small ones" {
	need_llvm 22
	{ old_run && awk 'BEGIN { for (i = 0; i < 3000; i++) print "p.c:f" i "\n1\n1\n1" }'; } >old
	sed 's/\.c:/.c;/g' old >new
	llvm 22 llvm-profdata merge -o a old
	llvm 22 llvm-profdata merge -o b new
	same "$(prof-merge -j 2 a b | line_facts)" "$(llvm 22 llvm-profdata merge --text new new | text_facts -)"
}

@test "spellings: vtables that only value sites name are listed, by prof-data on request" {
	need_llvm 22
	put :ir paint 77 1 9 1 2 1 2 _ZTV6Circle:6 _ZTV6Square:3 >text
	prof-decode text | prof-encode -o out
	llvm 22 llvm-profdata show --function=paint --show-vtables out >shown
	same "$(grep -o '_ZTV[0-9A-Za-z]*' shown)" "$(put _ZTV6Circle _ZTV6Square)"
	put 'f func 0x1 ir,v13 1' 'f vtable 0x1 0 1 _ZTV1A' '_ZTV1B vtname' | prof-encode -o out
	ok prof-decode out
	includes "f vtable $H1 0 1 _ZTV1A"
	prof-data merge --keep-vtable-symbols -o kept text
	prof-data merge -o dropped text
	same "$(prof-decode kept | grep -c vtname) $(prof-decode dropped | grep -c _ZTV)" '2 0'
}

@test "spellings: a front-end hash matches the one that clang 22 has cut" {
	put 'f func 0xff671fd9c8bec034 fe,raw10 9 5' >whole
	put 'f func 0x0f671fd9c8bec034 fe,raw10 9 5' >short
	put 'f func 0x1f671fd9c8bec034 fe,raw10 9 5' >other
	ok prof-diff whole short
	prints 'similarity 100.000%'
	ok prof-subtract whole short
	prints 'f func 0xff671fd9c8bec034 fe,raw10 0 0'
	exits 1 prof-diff --min-similarity 1 whole other
	exits 1 prof-diff --min-similarity 1 <(sed s/fe,/ir,/ whole) <(sed s/fe,/ir,/ short)
}
