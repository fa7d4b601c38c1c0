#!/usr/bin/env bats
# Sample and heap files that are large enough for several threads to read one.
# shellcheck disable=SC2154 # bats sets $stderr

load ../helpers
load ../sample

# samples TRAITS [CHECKSUM]: the lines of f1 to f4000. A file has them in this order, by their totals.
samples() {
	awk -v traits="$1" -v mark="${2-}" -v OFS='\t' 'BEGIN {
		for (i = 1; i <= 4000; i++) {
			print "f" i, "sample", "." mark, traits, 9000000 - i, i
			for (line = i % 1000 ? 4 : 300; line > 0; line--)
				print "f" i, "line", "." mark, line, i * line
			for (j = 1; j <= 3; j++) {
				print "f" i, "call", "." mark, 2, 1 + (i + j) % 2, "g" (i * j + j) % 50 "_" j
				inlined = "." mark ":9,h" (i + j) % 70 mark
				print "f" i, "sample", inlined, traits, j, 0
				print "f" i, "line", inlined, 1, j
			}
		}
	}'
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	samples afdo | sort >plain
	samples afdo,probe '#77' | sort >probes
	prof-encode -o plain.afdo plain
	prof-encode -o probes.afdo probes
}

# use plain|probes: leave these lines in "lines", and their file in "in".
use() {
	cp "$BATS_FILE_TMPDIR/$1" lines
	cp "$BATS_FILE_TMPDIR/$1.afdo" in
}

# into FILE COMMAND...
into() { "${@:2}" >"$1"; }

# on_threads STATUS TOOL ARGUMENT...: each -j gives the same $stderr, and the same output in "printed".
on_threads() {
	local first jobs
	exits "$1" into printed "$2" -j 1 "${@:3}"
	first=$stderr
	for jobs in 2 7; do
		exits "$1" into again "$2" -j "$jobs" "${@:3}"
		same "$stderr" "$first"
		cmp printed again
	done
}

# has_lines FILE: these lines were printed, in any order.
has_lines() { sort printed | cmp - <(sort "$1"); }

# word NUMBER: eight bytes, for poke.
word() { printf '\\x%02x' $(($1 & 255)) $(($1 >> 8 & 255)) $(($1 >> 16 & 255)) 0 0 0 0 0; }

# first_functions N: those lines of standard input.
first_functions() { awk -v n="$1" 'substr($1, 2) + 0 <= n'; }

@test "large samples: threads read a file to the lines that it was made of" {
	local kind
	for kind in plain probes; do
		use "$kind"
		on_threads 0 prof-merge in
		has_lines lines
		prof-encode --compress -o in lines
		on_threads 0 prof-merge in
		has_lines lines
	done
}

@test "large samples: weights and several files add up, to the same bytes on any threads" {
	use plain
	first_functions 2500 <lines | prof-encode -o fewer
	awk -v OFS='\t' '{ times = substr($1, 2) + 0 <= 2500 ? 4 : 3; $5 *= times } $2 == "sample" { $6 *= times } 1' \
		lines | prof-encode -o want
	local jobs
	for jobs in 1 2 9; do
		prof-encode -j "$jobs" -w 3,in fewer | cmp - want
	done
}

@test "large samples: threads whose input has ended help with another" {
	use plain
	put $'other\tsample\t.\tafdo\t1\t1' | tee small >>lines
	on_threads 0 prof-merge in small
	has_lines lines
}

@test "large samples: LLVM writes long lists and tied targets as we do" {
	need_llvm 22
	use plain
	prof-encode -j 3 -o ours lines
	llvm 22 llvm-profdata merge --sample --extbinary -o theirs ours
	cmp <(section ours "$PROFILES") <(section theirs "$PROFILES")
}

@test "large samples: wrong offsets lose nothing" {
	use probes
	# The last offset becomes 65536, which is inside a function.
	poke in $(($(section_start in "$OFFSETS") + $(section_size in "$OFFSETS") - 3)) '\200\200\004'
	on_threads 0 prof-merge in
	says 'prof-merge: warning: *offsets is missing or wrong*'
	has_lines lines
}

@test "large samples: a function that comes again in a second section has no metadata there" {
	use probes
	bytes in "$(entry_of in "$PROFILES")" 32 |
		dd of=in bs=1 seek="$(entry_of in "$SYMBOLS")" conv=notrunc 2>/dev/null
	samples afdo,probe >>lines
	on_threads 0 prof-merge in
	has_lines lines
}

@test "large samples: damage is reported at its place, and salvage keeps all functions before it" {
	use probes
	first_functions 3000 <lines | prof-encode -o start
	# Both have as many bytes of functions, but for the numbers of their names.
	poke in $(($(section_start in "$PROFILES") + $(section_size start "$PROFILES"))) "$(repeat 12 '\\377')"
	exits 1 prof-check in
	local checked=$output$stderr
	on_threads 1 prof-encode -o out in
	[[ $checked == *"${stderr#*: in: }"* ]]
	on_threads 0 prof-merge --damaged=salvage in
	local kept
	kept=$(cut -f 1 printed | sort -u | wc -l)
	((kept > 2900 && kept <= 3000))
	first_functions "$kept" <lines >want
	has_lines want
}

@test "large samples: the limit on repeated names holds on any threads" {
	# After the names, a file whose target is "x" and one whose target is long are the same.
	awk 'BEGIN { for (i = 1; i <= 20000; i++) print "f" i " call . 1 1 x" }' | prof-encode -o in
	local size end
	size=$(section_size in "$NAMES")
	end=$(wc -c <in)
	{
		cat in
		bytes in "$(section_start in "$NAMES")" $((size - 1))
		repeat 6000 xxxxxxxxxx
		printf '\0'
	} >long
	poke long $(($(entry_of in "$NAMES") + 16)) "$(word "$end")$(word $((size + 60000)))"
	on_threads 1 prof-encode -o out long
	says '*long: repeated names*'
	on_threads 0 prof-top --damaged=salvage long
}

@test "large heap: threads decode a file to the lines that it was made of" {
	awk -v OFS='\t' 'BEGIN {
		for (i = 1; i <= 12000; i++) {
			stack = ""
			for (j = 0; j < 12; j++)
				stack = stack sprintf("0x%016x:%d/%d%s,", 1 + int(i / 2 ^ (11 - j)) % 900, j, i % (j + 1), j % 4 == 3 ? "i" : "")
			print sprintf("0x%016x", 1 + i % 40), "alloc", stack ".:" i "/1" (i % 3 ? "" : "i"), "memprof=3,v13", i, 8, 5, 1
		}
	}' >lines
	prof-encode -o in lines
	on_threads 0 prof-decode in
	has_lines lines
	poke in $(($(wc -c <in) / 2)) "$(repeat 8 '\\177')"
	on_threads 0 prof-decode --damaged=salvage in
	mentions 'in: offset'
}
