#!/usr/bin/env bats
# -b turns hashes into names wherever they stand, and by whichever way an input reaches the sum.

load ../helpers
load ../heap

HASH=$(md5 "$ARCHIVE")

# An indexed file of this many functions becomes the start of the sum, not an addition to it.
padding() { awk 'BEGIN { for (i = 0; i < 6000; i++) print "pad" i, "func 0x1 ir,v13 1" }'; }

# named_every_way PATTERN HASHED OTHER: each sum of the two files has the name and not its hash.
named_every_way() {
	local inputs options
	for inputs in "$2 $3" "$3 $2" "-w 3,$2 -w 1,$3" "-w 1,$3 -w 3,$2" "-w 1,$2 -w 3,$3" "$2"; do
		for options in -j{1,2}' '--damaged={fail,skip,salvage}; do
			# shellcheck disable=SC2086 # words
			prof-merge -b "$BASIC.exe" $options $inputs >sum || return
			grep -q -e "$1" sum && ! grep -q -e "$HASH" sum || fail "no name with $options $inputs" || return
		done
	done
}

@test "names: -b names call targets in either order of the inputs" {
	{ put 'f func 0x1 ir,v13,icall=1 5' "f icall 0x1 0 5 $HASH" && padding; } | prof-encode -o big
	put 'z func 0x1 ir,v13 1' | prof-encode -o small
	untraced named_every_way "icall.*$ARCHIVE" big small
}

@test "names: -b names the functions of traces in either order of the inputs" {
	{ put 'f func 0x1 ir,v13,temporal 5' "- trace - - 1 f $HASH" && padding; } | prof-encode -o big
	put 'z func 0x1 ir,v13 1' | prof-encode -o small
	untraced named_every_way "trace.*$ARCHIVE" big small
}

@test "names: -b names heap frames in either order of the inputs" {
	{ put "f alloc $HASH:1/1,.:1/2 memprof=3,v13 1 100 10 1" && padding; } | prof-encode -o big
	put 'z func 0x1 ir,v13 1' | prof-encode -o small
	untraced named_every_way "alloc.$ARCHIVE:1/1" big small
}

@test "names: -b names the targets of sampled calls in either order of the inputs" {
	put 'f sample . afdo 9 1' 'f line . 1 9' "f call . 1 9 $ARCHIVE" | prof-encode --md5 -o hashed
	put 'z sample . afdo 1 1' 'z line . 1 1' | prof-encode --md5 -o other
	untraced named_every_way "call.*$ARCHIVE" hashed other
}

@test "names: a target that one input names and another hashes is one target" {
	{ put 'f func 0x1 ir,v13,icall=1 5' "f icall 0x1 0 5 $HASH" && padding; } | prof-encode -o big
	put 'f func 0x1 ir,v13,icall=1 2' "f icall 0x1 0 2 $ARCHIVE" >named
	ok prof-merge -b "$BASIC.exe" big named
	only icall
	prints "f icall $H1 0 7 $ARCHIVE"
}

@test "samples under a hash get the name that a later line of the input has" {
	printf '0xdb956436e78dd5fa sample . afdo 5 1\nf sample . afdo 1 1\nmain sample . afdo 7 1\n' >in
	ok prof-merge in
	[ "$output" = $'f\tsample\t.\tafdo\t1\t1\nmain\tsample\t.\tafdo\t12\t2' ]
	for place in '%s sample .' 'f sample .:1,%s' 'f sample %s:1,.'; do
		put "${place/\%s/0xdb956436e78dd5fa} afdo 5 0" "${place/\%s/main} afdo 7 0" >in
		ok prof-merge in
		[[ $output == *main*$'\t12\t0' ]]
	done
}
