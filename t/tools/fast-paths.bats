#!/usr/bin/env bats
# Each fast path gives the bytes of the plain one beside it. large.bats has those of large files.

load ../helpers

# Lines of every shape that the fast reader takes or must leave alone, in runs of any length.
varied_lines() {
	awk -v seed=7 "$AWK_RANDOM"'
	function name(    text, n) {
		for (n = pick(5) ? pick(40) : pick(3); n > 0; n--)
			text = text "x"
		return STARTS[pick(40) ? 1 : pick(starts) + 1] text pick(9) ENDS[pick(40) ? 0 : pick(ends) + 1]
	}
	function count() { return pick(30) ? pick(1000) : COUNTS[pick(counts) + 1] }
	BEGIN {
		OFS = "\t"
		starts = split("_Z 0 0x . / - $ ! \303\251 a.c;", STARTS, " ")
		ends = split("%20 %25 \303\251 , # :", ENDS, " ")
		counts = split("0 007 2.5 9999999999999999999 10000000000000000000 18446744073709551615", COUNTS, " ")
		traits = split("ir ir,raw10 ir,raw10,icall=2 ir,v12,icall=12,memop=3 ir,v12,cs,temporal,icall=12,memop=3 ir,hot", TRAITS, " ")
		for (i = 0; i < 4000; i++) {
			f = name()
			hash = pick(30) ? "0x0123456789abcde" pick(3) : pick(2) ? "0x0123456789ABCDE0" : "0x1"
			line = f OFS "func" OFS hash OFS TRAITS[pick(traits) + 1] OFS count()
			for (n = pick(500) ? pick(4) : 5000; n > 0; n--)
				line = line OFS count()
			print line
			for (n = pick(3); n > 0; n--)
				if (pick(2))
					print f, "icall", hash, pick(3), count(), pick(20) ? name() : "0x0000000000000000\t1"
				else
					print pick(9) ? f : name(), "memop", hash, pick(3), count(), count()
		}
	}'
}

@test "fast paths: lines with tabs read as those with spaces" {
	local tool
	varied_lines >tabbed
	tr '\t' ' ' <tabbed >spaces
	for tool in prof-decode prof-merge; do
		"$tool" -o fast tabbed tabbed
		"$tool" -o plain spaces spaces
		cmp fast plain
	done
	same "$(prof-decode tabbed | wc -l)" "$(wc -l <tabbed)"
}

@test "fast paths: a fault among usual lines is reported at its own line" {
	local fault
	for fault in 'f func 0x000000000000000g ir 1' "f func $H1 ir,odd 1" "f func $H1 ir" "f func $H1 ir 1x" \
		"f func $H1 ir 18446744073709551616" "f icall $H1 65535 1 g" "f icall $H1 0 1" "f memop $H1 0 1 8 9" \
		"f%2 func $H1 ir 1" "- func $H1 ir 1" "f funcs $H1 ir 1" "f func $H1 fe 1"; do
		awk -v fault="$fault" -v hash="$H1" \
			'BEGIN { while (++n < 400) print n == 300 ? fault : "f" n " func " hash " ir 1" }' | tr ' ' '\t' >in
		refuses '*in:300*' prof-merge -o out in
	done
}

@test "fast paths: a raw file added to its binary's sums equals its lines added up" {
	local file
	for file in "$INSTR"/llvm-2?/{ir,shlib}.profraw; do
		[ -f "$file" ] || continue
		prof-decode "$file" "$file" "$file" | tr '\t' ' ' | prof-merge >plain
		prof-merge "$file" "$file" "$file" | cmp plain -
	done
	[ -s plain ]
}
