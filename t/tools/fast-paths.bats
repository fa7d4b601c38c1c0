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

# varied_samples FAULTS: stacks that grow and shrink by frames that begin alike. With FAULTS, one
# line in so many is damaged.
varied_samples() {
	awk -v seed=11 -v faults="$1" "$AWK_RANDOM"'
	function name() { return NAMES[pick(pick(9) ? 4 : names) + 1] }
	function place() { return pick(3) (pick(4) ? "" : "/" pick(2)) }
	BEGIN {
		OFS = "\t"
		names = split("a ab a:1 a_name_that_is_longer_than_16 a:b a:1:2 .a /a $a 0a a%20b \303\251 0x0000000000000007", NAMES, " ")
		traits = split("afdo,probe afdo,probe,fs afdo,probe,attr=2 probe,layout=12", TRAITS, " ")
		bad = split(":1,. :1, :4294967296,a :1/,a :1,a# :1,a%2 ,a", BAD, " ")
		for (i = 0; i < 20000; i++) {
			if (i == 0 || !pick(40)) {
				f = name() pick(300)
				stack[depth = 0] = pick(3) ? "." : ".#" pick(12)
			}
			for (n = pick(3) ? 0 : pick(4); n > 0 && depth; n--)
				depth--
			for (n = pick(3) ? 0 : pick(3); n > 0; n--) {
				frame = ":" place() "," name() (pick(5) ? "" : "#" pick(12))
				stack[depth + 1] = stack[depth] frame
				depth++
			}
			at = stack[depth]
			end = ""
			if (faults && i && !pick(faults))
				if (pick(2))
					at = at BAD[pick(bad) + 1]
				else
					end = "\tx"
			if (!pick(3))
				print f, "sample", at, TRAITS[pick(20) ? 1 : pick(traits) + 1], pick(99), (pick(20) ? pick(9) : "-") end
			else if (pick(2))
				print f, "line", at, place(), (pick(50) ? pick(99) : "18446744073709.5") end
			else
				print f, pick(9) ? "call" : "vcall", at, place(), pick(99), name() end
		}
	}'
}

@test "fast paths: samples with tabs add up as those with spaces, also around damage" {
	local faults
	for faults in 0 10; do
		varied_samples "$faults" >in
		prof-merge --damaged=salvage -o fast <in 2>fast-messages
		tr '\t' ' ' <in | prof-merge --damaged=salvage -o plain 2>plain-messages
		cmp fast plain
		cmp fast-messages plain-messages
		same "$(grep -c '; salvaged ' fast-messages)" $((faults > 0))
	done
	varied_samples 0 >in
	total() { awk '$2 == "call" { n += $5 } END { print n }'; }
	same "$(prof-merge in | total)" "$(total <in)"
}

@test "fast paths: samples that do not mix are named by their first lines" {
	awk -v OFS='\t' 'BEGIN {
		while (++n < 400)
			print "f" int(n / 7), "sample", n < 300 ? ".:" n ",g" : ".#5:" n ",g", "afdo", 1, 0
	}' >in
	refuses 'cannot merge * (probe), from in:300, with samples of lines, from in:1' prof-merge in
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

@test "fast paths: a large damaged file that is skipped leaves nothing in the sum" {
	awk 'BEGIN { for (i = 0; i < 20000; i++) print "f" i, "func 0x1 ir", i }' >sound
	{ cat sound && put 'g func 0x1 ir many'; } >damaged
	awk '{ $5 *= 2; print }' sound | prof-merge >expected
	ok prof-merge -j 2 --damaged=skip -o sum sound sound
	cmp sum expected
	prof-merge -j 2 --damaged=skip -o sum sound damaged sound 2>messages
	cmp sum expected
	same "$(grep -c 'damaged:20001: .*; skipped$' messages)" 1
}

# many_chunks [DAMAGED]: a raw file whose 6000 functions have their names in 60 chunks.
many_chunks() {
	python3 - "$@" <<-'END'
		import hashlib, struct, sys, zlib
		uleb = lambda n: bytes([n & 127 | 128, n >> 7 & 127 | 128, n >> 14])
		names = [b"f%0200d" % i for i in range(6000)]
		records = b"".join(hashlib.md5(name).digest()[:8] + struct.pack("<QqQQII", 1, -40 * i, 0, 0, 1, 0)
		                   for i, name in enumerate(names))
		chunks = b""
		for i in range(60):
		    plain = b"\1".join(names[100 * i:100 * i + 100])
		    packed = zlib.compress(plain, 0)
		    chunks += uleb(len(plain) + (str(i) in sys.argv)) + uleb(len(packed)) + packed
		header = struct.pack("<11Q", 0xff6c70726f667281, 8, 0, 6000, 0, 6000, 0, len(chunks), 0, 0, 1)
		counters = struct.pack("<6000Q", *range(6000))
		sys.stdout.buffer.write(header + records + counters + chunks + bytes(-len(chunks) % 8))
	END
}

@test "fast paths: threads give each function its name, and none from past a damaged chunk" {
	need python3
	many_chunks >sound
	many_chunks 40 >damaged
	prof-merge -j 4 -o sum sound
	same "$(awk '$1 == sprintf("f%0200d", $5)' sum | wc -l | tr -d ' ')" 6000
	prof-merge -j 4 --damaged=salvage -o sum damaged 2>messages
	grep -q 'compressed names: zlib stream holds less' messages
	same "$(awk '$1 == sprintf("f%0200d", $5) { n++; last = $5 } END { print n, last }' sum)" '4000 3999'
}
