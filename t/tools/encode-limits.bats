#!/usr/bin/env bats
# prof-encode: the size of a sample profile, and the number and length of traces.

load ../helpers

# sampled: LLVM's text for 60 functions of several sizes, some with equal totals.
sampled() {
	awk -v seed=1 "$AWK_RANDOM"'
	BEGIN {
		for (i = 0; i < 60; i++) {
			print "function" i ":" 100 * pick(30) ":" pick(9)
			for (line = pick(5); line >= 0; line--)
				print " " line ": " pick(500), "target" pick(90) ":" 1 + pick(9)
			if (pick(2))
				print " 9: inlined" pick(90) ":7\n  1: 7"
		}
	}'
}

# traced N: N different traces of three functions, and four more that were only seen.
traced() {
	awk -v n="$1" 'BEGIN {
		print "- untraced - - 4\nmain func 0x1 ir,temporal 1\nlast func 0x1 ir,temporal 1"
		for (i = 1; i <= n; i++)
			print "f" i, "func 0x1 ir,temporal 1\n- trace - - 1 main f" i, "last"
	}'
}

# stream FILE: the numbers and lengths of its traces, as LLVM shows them.
stream() { llvm 22 llvm-profdata show --temporal-profile-traces "$1" | grep -Eo '(samples|seen|count)=[0-9]+' | xargs; }

@test "size limit: the files are llvm-profdata's" {
	need_llvm 22
	sampled >in
	local format size limit
	for format in sampletext binary extbinary; do
		size=$(prof-encode --format "$format" in | wc -c)
		for limit in $((size - 1)) $((size * 4 / 5)) $((size / 3)); do
			warns "left out the coldest * of 60 functions, to fit in $limit bytes" \
				prof-encode --format "$format" --size-limit "$limit" -o ours in
			llvm 22 llvm-profdata merge --sample "--${format#sample}" --output-size-limit="$limit" -o theirs in
			cmp theirs ours
		done
	done
}

@test "size limit: the symbol list counts, and stays whole" {
	need_llvm 22
	sampled >in
	put function{0..59} >symbols
	sed 's/$/ symbol/' symbols | prof-encode --size-limit 2000 -o ours in -
	llvm 22 llvm-profdata merge --sample --extbinary --prof-sym-list=symbols --output-size-limit=2000 -o theirs in
	cmp theirs ours
}

@test "size limit: a file that just fits is whole, and 0 is no limit" {
	sampled | prof-encode -o whole
	local limit
	for limit in 0 $(($(wc -c <whole))); do
		ok prof-encode --size-limit "$limit" -o out whole
		cmp whole out
	done
}

@test "size limit: it is the compressed or hashed file that must fit" {
	sampled >in
	local option size
	for option in --compress --md5; do
		size=$(prof-encode "$option" in | wc -c)
		ok prof-encode "$option" --size-limit $((size)) -o out in
		warns 'left out' prof-encode "$option" --size-limit $((size - 1)) -o out in
		[ "$(wc -c <out)" -lt $((size)) ]
		ok prof-decode out
	done
}

@test "size limit: contexts go one by one" {
	put '[main]:30:1' ' 1: 30' '[main:1 @ f]:10:1' ' 1: 10' '[main:2 @ f]:20:1' ' 1: 20' >in
	warns 'left out the coldest 1 of 3 contexts' prof-encode --format sampletext --size-limit 60 in
	same "$output" "$(put '[main]:30:1' ' 1: 30' '[main:2 @ f]:20:1' ' 1: 20')"
}

@test "size limit: the hottest function is the last to go, and then it is an error" {
	put f{1..9}$':1:1\n 1: 1' hot:9:1 ' 1: 9' >in
	warns 'left out the coldest 9 of 10 functions' prof-encode --format sampletext --size-limit 14 in
	same "$output" "$(put hot:9:1 ' 1: 9')"
	refuses 'the size limit is 13, but the profile takes 14 bytes even with only its hottest function' \
		prof-encode --format sampletext --size-limit 13 in
	[[ $output == -$'\t'error* ]]
	refuses 'the size limit is 13, * even with no functions' \
		prof-encode --allow-empty --size-limit 13 -o out <<<'f symbol'
	refuses 'a size limit is for sample profiles' prof-encode --size-limit 9999 -o out "$RUN"
	exits 1 prof-encode --strict --format sampletext --size-limit 14 -o out in
	[ ! -e out ]
}

@test "traces: the same ones are kept in any order and either format, with a warning" {
	traced 120 >in
	warns 'left out 20 of 120 traces, since the limit on their number is 100' prof-encode -o out in
	warns 'left out 113 of 120 traces' prof-encode --max-traces 7 -o out in
	shuffle 1 <in | prof-encode --max-traces 7 | cmp out -
	warns 'left out 113 of 120 traces' prof-encode --max-traces 7 --format proftext -o text in
	same "$(text_facts text | grep -c trace)" 7
	same "$(text_facts text)" "$(prof-decode out | line_facts)"
	prof-decode out | grep -Fx -e $'-\tuntraced\t-\t-\t117'
}

@test "traces: raised limits keep everything" {
	traced 120 >in
	echo "- trace - - 1 $(yes main | head -n 10001 | tr '\n' ' ')" >long
	ok prof-encode --max-traces "$MAX" --max-trace-length 10001 -o out in long
	cmp <(prof-decode out | line_facts) <(prof-decode in long | line_facts)
	warns 'cut 1 trace to the limit of 10000 functions' prof-encode --max-traces 121 -o out in long
}

@test "traces: a trace keeps its beginning" {
	traced 2 >in
	warns 'cut 2 traces to the limit of 2 functions' prof-encode --max-trace-length 2 -o out in
	ok prof-decode out
	only trace
	prints_set '- trace - - 1 main f'{1,2}
	warns 'left out 2 of 2 traces, since the limit on their length is 0' prof-encode --max-trace-length 0 -o out in
}

@test "traces: the numbers kept and seen are llvm-profdata's, down to limits of 0" {
	need_llvm 22
	traced 5 | prof-encode -o in
	local limits
	for limits in 0,9 9,0 0,0 2,1 5,3; do
		prof-encode --max-traces "${limits%,*}" --max-trace-length "${limits#*,}" -o ours in
		llvm 22 llvm-profdata merge --temporal-profile-trace-reservoir-size="${limits%,*}" \
			--temporal-profile-max-trace-length="${limits#*,}" -o theirs in
		same "$(stream ours)" "$(stream theirs)"
	done
}
