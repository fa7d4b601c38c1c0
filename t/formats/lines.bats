#!/usr/bin/env bats
# The text form: fields, numbers, names and traits.

load ../helpers

@test "lines: fields are read with any run of blanks and written with one tab" {
	ok prof-decode <<<$'main  func\t0x1 \t ir   3\t\t4  '
	prints "main func $H1 ir 3 4"
}

@test "lines: empty lines, comments, a BOM and CRLF are passed over" {
	printf '\357\273\277# a comment\r\n\r\nf func 0x1 ir 3\r\n\n# f func 0x1 ir 9\ng func 0x2 ir 4\r\n' >in
	ok prof-decode in
	prints "f func $H1 ir 3" "g func $H2 ir 4"
	printf '\357\273\277f func 0x1 ir 3\n' >in
	ok prof-decode in
	prints "f func $H1 ir 3"
}

@test "lines: every type of a counter profile is printed as it was read" {
	local all=(
		"f func $H1 ir,v14,temporal,icall=1,memop=1,vtable=1 5 6"
		"f icall $H1 0 4 g"
		"f icall $H1 0 1 $UNKNOWN 1"
		"f memop $H1 0 3 513"
		"f vtable $H1 0 2 _ZTV1A"
		"f bitmap $H1 0x00ff10 -"
		"f uniform $H1 - 5 2"
		"f unibits $H1 0xfd -"
		"_ZTV1A vtname - - -"
		"- trace - - 2 f g"
		"- untraced - - 7"
		"- buildid 0x00c0ffee - -"
	)
	put "${all[@]}" >in
	ok prof-decode in
	prints "${all[@]}"
}

@test "lines: trailing dashes may be left out" {
	ok prof-decode < <(put '- buildid 0xab' 'f bitmap 0x1 0x07' 'V vtname')
	prints '- buildid 0xab - -' "f bitmap $H1 0x07 -" 'V vtname - - -'
}

@test "lines: doubling column 5 in awk harms no type without a count" {
	put 'f func 0x1 fe 3 4' 'f bitmap 0x1 0x07 -' '- buildid 0xab - -' 'V vtname - - -' | awk '{ $5 *= 2 } 1' >in
	ok prof-decode in
	prints "f func $H1 fe 6 4" "f bitmap $H1 0x07 -" '- buildid 0xab - -' 'V vtname - - -'
}

@test "lines: a last line without a newline is fine in a file and an error in a pipe" {
	printf 'f func 0x1 ir 3\ng func 0x1 ir 12' >in
	ok prof-merge in
	prints "f func $H1 ir 3" "g func $H1 ir 12"
	ok prof-merge <in
	prints "f func $H1 ir 3" "g func $H1 ir 12"
	refuses '<stdin>:2: *' prof-merge < <(cat in)
}

@test "lines: counts are exact in 64 bits" {
	ok prof-decode < <(put "f func 0x1 ir,icall=1 9007199254740993 $CAP 0" "f icall 0x1 0 $MAX g")
	prints "f func $H1 ir,icall=1 9007199254740993 $CAP 0" "f icall $H1 0 $MAX g"
}

@test "lines: fractions are rounded to nearest" {
	ok prof-decode <<<'f func 0x1 ir 2.4 2.6 0.49 7.0 9007199254740992.75'
	prints "f func $H1 ir 2 3 0 7 9007199254740993"
}

@test "lines: exponents are read, with one warning about awk" {
	warns awk prof-decode < <(put 'f func 0x1 ir 6e+09 1.5e+10' 'g func 0x1 ir 1.23457e+18 4e-05')
	prints "f func $H1 ir 6000000000 15000000000" "g func $H1 ir 1234570000000000000 0"
}

@test "lines: short and upper-case hashes are written in full" {
	ok prof-decode < <(put 'f func 0xABCdef ir 1' 'g func 0xFFFFFFFFFFFFFFFF ir 1' 'h func 0x0 ir 1')
	prints 'f func 0x0000000000abcdef ir 1' 'g func 0xffffffffffffffff ir 1' "h func $UNKNOWN ir 1"
}

@test "lines: only the bytes that need it are escaped" {
	ok prof-decode <<<'%41%00%09%0a%20%21%23%25%2c%3b%7e%7f%c3%a9%e2%82%ac%f0%9f%98%80 func 0x1 fe 1'
	prints "A%00%09%0A%20!%23%25%2C;~%7Fé€😀 func $H1 fe 1"
}

@test "lines: stray, overlong, surrogate and out-of-range UTF-8 is escaped" {
	local name
	for name in a%80 a%C3 %C3a %C0%AF %E0%80%AF %ED%A0%80 %F4%90%80%80 %FF; do
		ok prof-decode <<<"$name func 0x1 fe 1"
		prints "$name func $H1 fe 1"
	done
}

@test "lines: names that look like a hash, a dot, a dash or nothing stay names" {
	local want=("% func $H1 fe,v12 1" "%2D func $H1 fe,v12 2" "%2E func $H1 fe,v12 3"
		"%30x000000000000002a func $H1 fe,v12 4" "-- func $H1 fe,v12 5" ".. func $H1 fe,v12 6")
	put "${want[@]}" | prof-encode -o out
	ok prof-merge out
	prints "${want[@]}"
	grep -qa 0x000000000000002a out
}

@test "lines: a first name that looks like a BOM or a header of LLVM's text survives" {
	ok prof-decode <<<':ir func 0x1 fe 1'
	prints ":ir func $H1 fe 1"
	put '%EF%BB%BFf func 0x1 fe 1' | prof-decode | prof-encode -o out
	grep -qa $'\357\273\277f' out
}

@test "lines: traits are written in one order" {
	ok prof-decode <<<'f func 0x1 vtable=3,memop=2,icall=1,hot,flags=0x100,temporal,loop,entry,cs,v13,ir 0'
	prints "f func $H1 ir,v13,cs,entry,loop,temporal,flags=0x100,hot,icall=1,memop=2,vtable=3 0"
	ok prof-decode <<<'f func 0x1 temporal,entryonly,byte,raw10,ir 1'
	prints "f func $H1 ir,raw10,byte,entryonly,temporal 1"
}

@test "lines: a line far longer than any buffer is read from a pipe" {
	awk 'BEGIN {
		for (i = 0; i < 30000; i++) printf "long_name_"
		printf "\tfunc\t0x0000000000000001\tir,v12"
		for (i = 0; i < 200000; i++) printf "\t%d", i
		print ""
	}' >in
	prof-decode < <(cat in) | cmp - in
	prof-encode in | prof-decode | cmp - in
}

@test "lines: an unknown type or trait is named with file and line" {
	put 'f func 0x1 ir 1' '' '# note' 'f funk 0x1 ir 1' >in
	refuses 'in:4: *funk*' prof-merge in
	put 'f func 0x1 ir 1' 'g func 0x1 ir,shiny 1' >in
	refuses 'in:2: *shiny*' prof-merge in
}

@test "lines: a malformed field is an error with its line" {
	local bad
	while read -r bad; do
		echo "trying: $bad"
		put 'f func 0x1 ir,icall=1,memop=1 1' "$bad" >in
		refuses 'in:2: *' prof-merge in
	done <<-'END'
		g
		g func
		g func 0x1 ir
		g func 0x1 ir many
		g func 0x1 ir 1 -2
		g func 0x1 ir 12x
		g func 0x1 ir nan
		g func 0x1 ir 18446744073709551616
		g func 0x ir 1
		g func 0xg ir 1
		g func 0x10000000000000000 ir 1
		g func 0x1 - 1
		g func 0x1 ir,fe 1
		g func 0x1 ir,icall=x 1
		g%4 func 0x1 ir 1
		g%zz func 0x1 ir 1
		f icall 0x1 0 5
		f icall 0x1 first 5 g
		f memop 0x1 0 5 big
		f bitmap 0x1 0x123
		- buildid xyz
		- trace - - heavy f
	END
}
