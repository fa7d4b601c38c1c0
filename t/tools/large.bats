#!/usr/bin/env bats
# Large inputs take faster paths. Each must give what the plain one, through lines, gives.
# shellcheck disable=SC2154 # the helpers set $stderr

load ../helpers

# functions SEED COUNT: lines with shared names, other hashes and numbers of counters, values and bitmaps.
functions() {
	awk -v seed="$1" -v count="$2" "$AWK_RANDOM"'
	BEGIN {
		for (i = 0; i < count; i++) {
			n = pick(count * 1.2)
			name = "_ZN7library6detail" n "_with_a_name_as_long_as_real_ones"
			hash = n % 50 ? "0x1" : "0x" (1 + pick(3))
			if (seen[name, hash]++)
				continue
			print name, "func", hash, "ir,v13,icall=1", pick(1000), pick(9), (n % 97 ? "" : pick(2) ? 1 : "")
			if (n % 5 == 0)
				print name, "icall", hash, 0, 1 + pick(99), "target" pick(3)
			if (n % 31 == 0)
				print name, "bitmap", hash, "0x0" pick(10)
		}
	}'
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	functions 1 9000 | prof-encode -o a
	functions 2 9000 | prof-encode -o b
	functions 3 40000 | prof-encode -o c
}

make_shards() {
	mkdir shards
	cp "$BATS_FILE_TMPDIR"/[abc] shards
}

@test "large indexed files of different sizes add up as their lines do" {
	make_shards
	prof-decode shards | prof-merge -j 1 >expected
	for threads in 1 2 5; do
		prof-merge -j "$threads" shards | cmp - expected
	done
}

@test "more large indexed files than are read at once, and others after them" {
	make_shards
	local inputs=()
	for _ in 1 2 3 4 5 6 7 8 9; do
		inputs+=(shards/a shards/b)
	done
	inputs+=("$RUN" shards/c)
	prof-decode "${inputs[@]}" | prof-merge >expected
	prof-merge "${inputs[@]}" | cmp - expected
}

@test "a damaged name in a large indexed file is found, and skipping takes nothing from it" {
	make_shards
	offset=$(grep -a -b -o _with_a_name shards/b | sed -n '3000s/:.*//p')
	poke shards/b "$offset" X
	refuses 'shards/b: offset *: the name "*" does not match its stored MD5' prof-encode -o out shards
	[ ! -e out ]
	prof-merge shards/a shards/c >expected
	prof-merge --damaged=skip shards 2>/dev/null | cmp - expected
}

@test "a large table is written in llvm-profdata's order, with any number of threads" {
	need_llvm 22
	functions 4 30000 | awk '$2 == "func" && $3 == "0x1"' | prof-encode --format proftext -o text
	llvm 22 llvm-profdata merge text -o expected
	for threads in 1 2 5; do
		prof-encode -j "$threads" --llvm 22 text | cmp - expected
	done
}

@test "a raw file large enough to be mapped adds up like its parts" {
	doubled 14 "$RUN" >big
	[ "$(wc -c <big)" -gt 8388608 ]
	ok prof-merge big
	includes "work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 16384000 2342912 16384 0"
}

@test "large indexed files are ranked as their lines are" {
	make_shards
	prof-decode shards/c >lines
	for options in '' '-n 1' '-n 0' '--by max' '--by entry -n 500'; do
		# shellcheck disable=SC2086 # several words
		prof-top $options lines >expected 2>&1
		for threads in 1 3; do
			# shellcheck disable=SC2086
			prof-top -j "$threads" $options shards/c 2>&1 | cmp - expected
		done
	done
}

@test "large indexed files differ as their lines do, and overlap as they do from a pipe" {
	make_shards
	prof-decode shards/a >lines
	for other in shards/a shards/b shards/c; do
		prof-decode "$other" | prof-diff lines - >expected
		for threads in 1 3; do
			prof-diff -j "$threads" shards/a "$other" | cmp - expected
		done
		for option in --instr --value-cutoff=990; do
			prof-data overlap "$option" - "$other" <shards/a | grep -v base_profile >expected
			prof-data overlap "$option" shards/a "$other" | grep -v base_profile | cmp - expected
		done
	done
}

@test "large indexed files overlap as they do from a pipe, even where sums are rounded" {
	prof-encode -o a -w "1234567890123,$BATS_FILE_TMPDIR/a"
	cp a b
	prof-data overlap - b <a | grep -v base_profile >expected
	prof-data overlap a b | grep -v base_profile | cmp - expected
}

@test "ranking and comparing find a damaged name in a large indexed file" {
	make_shards
	offset=$(grep -a -b -o _with_a_name shards/b | sed -n '3000s/:.*//p')
	poke shards/b "$offset" X
	local damage='shards/b: offset *: the name "*" does not match its stored MD5'
	refuses "$damage" prof-top shards/b
	refuses "$damage" prof-diff shards/a shards/b
	refuses "$damage" prof-data overlap shards/a shards/b
}

@test "threads that are at different inputs report in the order of the inputs" {
	local jobs i
	mkdir runs
	for i in 0 1 2 3; do for jobs in 0 1 2 3 4 5 6 7 8 9; do cp "$RUN" "runs/$i$jobs"; done; done
	for i in 17 21 39; do bytes "$RUN" 0 200 >"runs/$i"; done
	for jobs in 2 3 8; do
		exits 1 prof-merge -j $jobs runs
		says 'prof-merge: runs/17: *'
		exits 0 prof-merge -j $jobs --damaged=skip runs
		same "$(grep -o 'runs/[0-9]*' <<<"$stderr" | xargs)" 'runs/17 runs/21 runs/39'
		includes "work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 37000 5291 37 0"
	done
}
