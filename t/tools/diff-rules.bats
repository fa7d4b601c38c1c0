#!/usr/bin/env bats
# prof-diff --renames: rules that many names follow, and names that contradict a structure.

load ../helpers

# counters NAME...: each has a hash of its own. edited NAME...: the same, but for the last one.
counters() { put "$@" | awk '{ printf "%s func 0x%x ir 1 2\n", $1, NR }'; }
edited() { counters "$@" | sed '$s/0x/0xff/'; }

# follows SED-SCRIPT NAME...: every name is paired with what the script makes of it, both ways.
follows() {
	local new
	mapfile -t new < <(put "${@:2}" | sed "$1")
	counters "${@:2}" >a
	edited "${new[@]}" >b
	ok prof-diff --renames a b
	same "$(sort <<<"$output")" "$(paste <(put "${@:2}") <(put "${new[@]}") | sort)"
	ok prof-diff --renames b a
	same "$(sort <<<"$output")" "$(paste <(put "${new[@]}") <(put "${@:2}") | sort)"
}

unpaired() {
	ok prof-diff --renames a b
	same "$output" ''
}

@test "diff rules: a prefix, also of static functions" {
	follows s/__dl_// __dl_{free,_free,xfree,_ZN1a1bEv} {a,b}'.c;__dl_init' 'a.c;__dl_edited'
	follows s/old_/new_/ old_{open,close,read}
}

@test "diff rules: a moved directory" {
	follows 's|^src|lib/core|' 'src/a.c;'{f,g} 'src/b.c;h' src/{c,d}'.c;twin'
}

@test "diff rules: a namespace, wherever it is in a mangled name" {
	follows s/St3__1/St6__ndk1/g _ZNSt3__16vectorIiE{5clear,4sizeB2v1}Ev _Z1fRNSt3__15mutexE \
		_ZThn16_N1a1gENSt3__15mutexE _ZN1aC2ENSt3__15arrayIiLm4EEES1_NSt3__15mutexE
}

@test "diff rules: several rules in one name" {
	follows 's/__dl_//; s/St3__1/St6__ndk1/; s/^src/lib/' __dl_{open,close,read} \
		__dl__ZNSt3__15mutex{4lock,6unlock,3get}Ev 'src/a.c;__dl_'{f,g,h,_ZL1iNSt3__15mutexE}
}

@test "diff rules: samples at other lines" {
	printf '__dl_%s:9:0\n 1: 9\n' one two three four five six seven >a
	printf '%s:9:0\n 2: 9\n' one two three four five six seven >b
	ok prof-diff --renames a b
	prints '__dl_'{'five five','four four','one one','seven seven','six six','three three','two two'}
}

@test "diff rules: a few names that look alike are no rule" {
	counters png_{open,close,read} >a
	counters jpg_{open,close,read} | sed s/0x/0xff/ >b
	unpaired
}

@test "diff rules: a type that lives on was not renamed" {
	counters _ZN3BoxI3FooE{3get,3put,4size}Ev _ZN3Foo3runEv >a
	counters _ZN3BoxI3BarE{3get,3put,4size}Ev _ZN3Foo3runEv >b
	unpaired
}

@test "diff rules: one structure does not pair two templates" {
	counters _ZNSt3__16vectorIiE5clearEv _Z3maxIiET_S0_S0_ >a
	counters _ZNSt3__15dequeIcE3popEv _Z3maxIlET_S0_S0_ >b
	unpaired
	counters _Z4loadSt6vectorIiE >a
	counters _Z5fetchSt6vectorIiE >b
	ok prof-diff --renames a b
	prints '_Z4loadSt6vectorIiE _Z5fetchSt6vectorIiE'
}

@test "diff rules: one structure does not pair other names with other parameters" {
	counters _ZN1a4openEi >a
	counters _ZN1a5flushEPKc >b
	unpaired
}

@test "diff rules: a common structure pairs only related names" {
	put {p,q,r,parse}' func 0x1 ir 1 2' >a
	put {p,q,r,flush}' func 0x1 ir 1 2' >b
	unpaired
	put {p,q,r,parse_line}' func 0x1 ir 1 2' >b
	ok prof-diff --renames a b
	prints 'parse parse_line'
}
