#!/usr/bin/env bats
# Threads share out the lines of one input, and nothing shows it: no byte, message or line number.

load ../helpers

COUNT=40000
PADDING=_with_a_name_long_enough_that_these_lines_fill_some_twenty_blocks_of_the_input

# counters [LINE TEXT]...: 1000 functions that come again and again, with TEXT in place of LINE.
counters() {
	awk -v count="$COUNT" -v padding="$PADDING" -v hash="$H1" 'BEGIN {
		for (i = 1; i < ARGC; i += 2)
			text[ARGV[i]] = ARGV[i + 1]
		for (n = 1; n <= count; n++)
			if (n in text)
				print text[n]
			else if (n % 4)
				print "f" n % 1000 padding, "func", hash, "ir", n, 1
			else
				print "f" (n - 1) % 1000 padding, "icall", hash, 0, n, "g" n % 7
	}' "$@" | tr ' ' '\t'
}

# Functions of 5000 lines each, which no block holds whole.
samples() {
	awk -v count="$COUNT" -v padding="$PADDING" -v OFS='\t' 'BEGIN {
		for (n = 0; n < count; n++) {
			stack = ".:" int(n / 100) % 9 ",g" int(n / 10) % 7 padding
			if (n % 10)
				print "f" int(n / 5000) % 3, "call", stack, n % 5, n, "h" n % 3
			else
				print "f" int(n / 5000) % 3, "sample", stack, "afdo", n, 1
		}
	}'
}

total() { awk '{ n += $5 } END { printf "%.0f\n", n }' "$1"; }

@test "line threads: a file, a pipe and a compressed file give the sum of one thread" {
	local threads
	counters >counters.lines
	samples >samples.lines
	for in in counters.lines samples.lines; do
		prof-merge -j 1 -o expected "$in"
		same "$(total expected)" "$(total "$in")"
		gzip -1 <"$in" >packed
		for threads in 2 7; do
			prof-merge -j "$threads" "$in" | cmp expected -
			prof-merge -j "$threads" < <(cat "$in") | cmp expected -
			prof-merge -j "$threads" --damaged=skip < <(cat "$in") | cmp expected -
			prof-merge -j "$threads" packed | cmp expected -
		done
		prof-merge -j 1 -o expected "$in" "$in" "$in"
		prof-merge -j 6 -w "2,$in" "$in" | cmp expected -
	done
}

@test "line threads: the first fault is the one reported, in whichever block" {
	local line
	for line in 2 9000 15000 23456 39999; do
		counters "$line" 'f func 0x1 ir many' $((line + 1)) 'f func 0x1 ir more' \
			$((line + 2500)) '- error - - - later' >in
		refuses "in:$line: expected a counter, found \"many\"" prof-merge -j 7 -o out in
		refuses "<stdin>:$line: expected a counter*" prof-merge -j 3 -o out < <(cat in)
		[ ! -e out ]
	done
	counters 30000 '- error - - - full' 32500 'f func 0x1 ir many' >in
	refuses 'in:30000: an earlier tool failed: full' prof-merge -j 7 -o out in
}

@test "line threads: damage in a late block is skipped whole, or salvaged" {
	counters 20000 '' 30000 '' >sound
	counters 20000 'f func 0x1 ir many' 30000 'f func' >damaged
	prof-merge -j 1 -o expected sound
	exits 0 prof-merge -j 8 --damaged=skip -o sum sound damaged
	mentions 'damaged:20000: expected a counter'
	cmp expected sum
	exits 0 prof-merge -j 8 --damaged=salvage -o sum damaged
	mentions 'damaged:20000: expected a counter'
	cmp expected sum
}

@test "line threads: a last line without its newline is whole in a file, and cut in a pipe" {
	{ counters && printf 'last func 0x1 ir 5'; } >in
	prof-merge -j 4 -o sum in
	grep -q '^last' sum
	refuses "<stdin>:$((COUNT + 1)): truncated*" prof-merge -j 4 -o out < <(cat in)
}

@test "line threads: a line may be longer than any block" {
	{
		counters
		awk 'BEGIN { for (s = "x"; length(s) < 2 ^ 25; s = s s); print s, "func 0x1 ir 5" }'
		counters 7 'f func 0x1 ir 1e3'
	} >in
	prof-merge -j 1 -o expected in 2>/dev/null
	warns "in:$((COUNT + 8)): 1e3 has an exponent" prof-merge -j 4 -o sum in
	cmp expected sum
}

@test "line threads: only the first exponent is warned of, and none after a fault" {
	counters 20000 'f func 0x1 ir 1e3' 22500 'f func 0x1 ir 2e3' 39000 'f func 0x1 ir 3e3' >in
	warns 'in:20000: 1e3 has an exponent' prof-merge -j 7 -o out in
	counters 20000 'f func 0x1 ir many' 22500 'f func 0x1 ir 2e3' >in
	refuses 'in:20000: expected a counter*' prof-merge -j 7 -o out in
}

@test "line threads: kinds that do not mix are named by their first lines" {
	counters 25001 'f func 0x1 fe 1' 27500 'f func 0x1 fe 1' >in
	refuses 'cannot merge * (ir), from in:1, with * (fe), from in:25001' prof-merge -j 7 -o out in
}

@test "line threads: the first line decides whether bytes may be mixed with counts" {
	counters 1 'f func 0x1 fe 1' 2 'g func 0x1 fe,byte 1' 3 'h func 0x1 ir 1' >in
	refuses 'cannot merge * (ir), from in:3, with * (fe), from in:1' prof-data merge -j 7 -o out in
}

# 4 MB of lines may declare some 4000 MiB of sites, and each of these lines declares 3 MiB.
@test "line threads: declared sites are allowed by the size of all earlier blocks" {
	sites() {
		counters
		awk -v count="$1" 'BEGIN {
			while (n++ < count)
				print "g func 0x1 ir,icall=65535,memop=65535,vtable=65535 1"
		}'
	}
	sites 1000 >in
	ok prof-merge -j 4 -o out in
	sites 2000 >in
	refuses 'in: repeated names*' prof-merge -j 4 -o out in
}
