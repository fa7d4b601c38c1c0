#!/usr/bin/env bats
# Rules that hold across tools, and corners that the tools' own files pass by.
# shellcheck disable=SC2154 # run sets $stderr

load helpers

# twice FIRST SECOND TOOL ARGUMENT...: it is wrong usage, since both want standard input.
twice() {
	exits 2 "${@:3}" <<<"f func $H1 ir 1"
	same "${stderr%%$'\n'*}" "$3: $1 and $2 cannot both be read from standard input"
	same "$output" ''
}

@test "gaps: standard input is read for one thing only" {
	put "f func $H1 ir 1" >in
	twice --map 'the profile' prof-rename --map -
	twice --resolve 'the profile' prof-rename --resolve - in -
	twice --keep 'the profile' prof-filter --keep -
	twice --drop 'the profile' prof-filter --drop - -w 2,-
	twice --supplement 'the profile' prof-encode --supplement -
	twice -f 'the profile' prof-merge -f - -
	twice --keep --drop prof-filter --keep - --drop - in
	twice --keep -f prof-filter --keep - -f -
	ok prof-filter --keep - -w 2,in <<<f
	prints "f func $H1 ir 2"
}

@test "gaps: prof-filter ranks as prof-top does, without the context-sensitive counters" {
	put 'f func 0x1 ir,cs 10' 'f func 0x1000000000000001 ir,cs 1000' 'g func 0x2 ir,cs 90' \
		'h func 0x1000000000000003 ir,cs 500' >in
	ok prof-top -n 1 in
	includes '90 90.00% 90.00% g'
	ok prof-filter --top 1 in
	functions_are g
	ok prof-filter --hot 90 in
	functions_are g
	ok prof-filter --nonzero in
	functions_are f g h

	grep 0x1000 in >only-cs
	ok prof-top -n 1 only-cs
	includes '1000 66.67% 66.67% f'
	ok prof-filter --hot 70 only-cs
	functions_are f h
}

@test "gaps: a pair of kinds that do not mix cannot be compared" {
	put "f func $H1 ir 1" >a
	put "f func $H1 fe 1" >b
	local message='cannot compare an IR-level profile (ir), from a:1, with a front-end profile (fe), from b:1'
	refuses "$message" prof-diff a b
	refuses "$message" prof-subtract a b
}
