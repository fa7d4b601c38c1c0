#!/usr/bin/env bats
# Heap profiles: their lines, merging, filtering, versions, names, raw files and damage.
# shellcheck disable=SC2154 # `run` sets $stderr

load ../helpers
load ../heap

# Three contexts. The first is cold; in the last, grab is inlined into fill.
contexts() {
	put 'keep alloc main:1/3,.:2/10 memprof=3 1 4096 300000 0' \
		'temp alloc main:2/3,work:4/5,.:1/10 memprof=3 50 800 10 9000' \
		'grab alloc main:3/3,fill:1/7,.:1/9i memprof=3 7 56 20 700'
}

# owners_are NAME...: the first column of $output.
owners_are() { same "$(cut -f1 <<<"$output" | sort -u)" "$(put "$@" | sort)"; }

# Lines

@test "heap lines: an indexed file is one line for each context" {
	ok prof-decode "$BASIC.v3.profdata"
	prints_set "$(md5 "$ARCHIVE") alloc $(md5 main):1/13,.:1/10 memprof=3,v13 1 4096 201001 0" \
		"$(md5 "$BUFFER") alloc $(md5 main):2/13,.:1/10 memprof=3,v13 1 1024 201001 0" \
		"$(md5 "$BUFFER") alloc $(md5 main):8/13,.:1/10 memprof=3,v13 1 32 0 5000000" \
		"$(md5 "$SCRATCH") alloc $(md5 main):4/15,.:1/10 memprof=3,v13 10 640 0 316000000"
}

@test "heap lines: traits are read in any order and written in one" {
	ok prof-decode <(put 'f alloc .:1/2 MaxSize=9,AccessHistogramValues=1/2/3,only,MinSize=0,v12,memprof=2 1 2 3 4' \
		'f callsite .:1/2 only,v12,memprof=4 - g')
	prints 'f alloc .:1/2 memprof=2,v12,only,MinSize=0,MaxSize=9,AccessHistogramValues=1/2/3 1 2 3 4' \
		'f callsite .:1/2 memprof=4,v12,only - g'
}

@test "heap lines: an absent field is not zero, and stays out of the schema" {
	put 'f alloc .:1/2 memprof=3,MinSize=0 1 - 0 4' >in
	ok prof-merge in
	prints 'f alloc .:1/2 memprof=3,MinSize=0 1 - 0 4'
	ok prof-encode -o out in
	same "$(schema_of out)" '1 6 10 23'
}

@test "heap lines: names in stacks are escaped, and may hold colons" {
	local line='a%2Cb alloc src/x.c:f:4294967295/3,%2E:1/1,x%20y:0/0,.:1/2i memprof=3 1 2 3 4'
	ok prof-merge <(put "$line")
	prints "$line"
}

@test "heap lines: a malformed line is refused with its number" {
	local line
	for line in 'f alloc . - 1 2 3 4' 'f alloc .:1/ - 1 2 3 4' 'f alloc .:1/2x - 1 2 3 4' 'f alloc ,.:1/2 - 1 2 3 4' \
		'f alloc .:4294967296/2 - 1 2 3 4' 'f alloc g:1/2 - 1 2 3 4' 'f callsite g:1/2 - -' \
		'f alloc .:1/2 memprof=5 1 2 3 4' 'f alloc .:1/2 Bogus=1 1 2 3 4' 'f alloc .:1/2 MinSize=x 1 2 3 4' \
		'f alloc .:1/2 - 1 2 3 4 5' 'f callsite .:1/2 MinSize=1 -' 'f access - - 1 nowhere' '- literal x - 1'; do
		put '# a comment' "$line" >in
		refuses 'in:2: *' prof-merge -o out in || fail "$line"
	done
}

@test "heap lines: a context is filed under its inline group, and gives the call sites" {
	need_llvm 22
	contexts | grep grab | prof-encode -o out
	local main fill grab fields='AllocCount=7 TotalSize=56 TotalLifetime=20 TotalLifetimeAccessDensity=700'
	main=$(md5 main) fill=$(md5 fill) grab=$(md5 grab)
	same "$(shown out)" "$(put "- $grab alloc $grab:1/9i,$fill:1/7,$main:3/3 $fields" \
		"- $fill alloc $grab:1/9i,$fill:1/7,$main:3/3 $fields" \
		"- $fill callsite $grab:1/9i,$fill:1/7" "- $main callsite $main:3/3" | sort)"
}

@test "heap lines: only files a line under its first column and derives nothing" {
	need_llvm 22
	put 'f alloc main:3/3,g:1/7,h:1/9i only 7 56 20 700' 'k callsite g:1/7,h:1/9i only' >in
	prof-encode -o out in
	heap_facts <in >want
	[ "$(wc -l <want)" -eq 2 ]
	shown out | diff want -
	prof-decode out | heap_facts | diff want -
}

@test "heap lines: a context that is stored without its call sites does not gain them" {
	put 'f alloc main:3/3,.:1/2 only 7 56 20 700' 'g alloc main:4/3,h:1/1,.:1/2i only 1 8 1 1' \
		'h alloc main:4/3,.:1/1,g:1/2i only 1 8 1 1' 'k alloc main:5/3,.:1/2 - 2 16 1 1' >in
	local format
	for format in indexed yaml; do
		prof-encode --format "$format" -o out in
		same "$(prof-decode out | grep -c only)" 3
		prof-decode out | prof-encode --format "$format" | cmp - out
	done
}

@test "heap lines: callees and the data access profile" {
	ok prof-decode "$HEAP/src/extras.yaml"
	includes '_Z5alphav alloc main:4/3,.:1/10 memprof=4 2 8192 900000 3' 'main callsite .:9/7 memprof=4 -' \
		'lookup_table access - - 700 table.cpp:12 table.h:3' 'counter access - - 9' \
		'- literal 0x0000000000018a92 - 25 table.cpp:40' 'usage_text colddata - - -' \
		'- coldliteral 0x00000000000003e7 - -'
	memory_facts "$HEAP/llvm-22/extras.v4.yaml" >want
	heap_facts <<<"$output" | diff want -
}

@test "heap yaml: a GUID that is not quite one is not taken for a name" {
	local guid
	for guid in 0x12g4 $'\xc2\xa00x1234' $'main\xc2\xa0'; do
		put --- HeapProfileRecords: "  - GUID: $guid" >in
		refuses 'in:3: expected a name, or a GUID in hex*' prof-merge in
	done
}

@test "heap yaml: escapes mean what they do to LLVM, and other syntax is not taken for a name" {
	need_llvm 22
	put --- DataAccessProfiles: '  KnownColdSymbols:' '    - "a\a\b\t\v\f\e\ \"\/\\\N\_\L\P"' \
		'    - "b\x41\xe9\u20ac\U0001F600"' "    - 'c''\\e'" ... >in
	llvm 22 llvm-profdata merge --memprof-version=4 -o theirs in
	ok prof-merge in
	same "$output" "$(prof-merge theirs)"
	local name
	for name in '"a\q"' '"a\x4"' '"a\U00110000"' '&anchor main' '*alias' '!!str main'; do
		put --- HeapProfileRecords: "  - GUID: $name" >in
		refuses 'in:3: expected *' prof-merge in
	done
}

# Merging

@test "heap merge: indexed files keep their records, and repeats stay apart" {
	memory_facts "$HEAP/llvm-22/two-runs.v3.yaml" >want
	prof-merge "$BASIC.v3.profdata" "$BASIC-short.v3.profdata" | heap_facts | diff want -
	ok prof-merge "$BASIC.v3.profdata" "$BASIC.v3.profdata"
	[ "${#lines[@]}" -eq 8 ]
}

@test "heap merge: the files that LLVM 22 refuses or empties are merged for it" {
	need_llvm 22
	exits 0 prof-encode --llvm 22 -o out "$HEAP"/trouble/*.profdata
	same "$(shown out | four_fields | awk '$3 == "alloc" { print $5, $6 }' | sort)" \
		"$(put 'AllocCount=1 TotalSize=128'{,} 'AllocCount=10 TotalSize=640'{,})"
}

@test "heap merge: the bytes depend on neither order, grouping nor threads" {
	local version files=("$HEAP"/llvm-22/{deep-pie.v3,odd.v4,combined.v4,two-runs.v3,extras.v4}.profdata)
	prof-decode "${files[@]}" | shuffle 3 >all
	head -n 20 all | prof-merge >first
	tail -n +21 all | prof-merge >second
	prof-merge -j 2 "${files[@]}" | diff - <(prof-merge second first)
	prof-merge all | prof-merge --sorted | diff <(prof-merge all) -
	for version in 0 2 4; do
		prof-encode -j 2 --memprof-version "$version" -o want "${files[@]}"
		prof-encode -j 1 --memprof-version "$version" second first | cmp want -
	done
}

@test "heap merge: --sum-heap adds, takes extremes, and drops a field that one side lacks" {
	put 'f alloc g:1/1,.:1/2 memprof=3,TotalAccessCount=5,MinSize=8,MaxSize=16,AllocTimestamp=70,MinLifetime=3 2 24 100 7' \
		'f alloc g:1/1,.:1/2 memprof=3,TotalAccessCount=6,MinSize=4,MaxSize=4,AllocTimestamp=20 1 4 50 1' \
		'f alloc g:2/1,.:1/2 memprof=3 1 1 1 1' >in
	local order
	for order in cat tac; do
		ok prof-merge --sum-heap <($order in)
		prints_set 'f alloc g:1/1,.:1/2 memprof=3,TotalAccessCount=11,MinSize=4,MaxSize=16,AllocTimestamp=70 3 28 150 8' \
			'f alloc g:2/1,.:1/2 memprof=3 1 1 1 1'
	done
}

@test "heap merge: --sum-heap adds histograms element by element" {
	put 'f alloc .:1/2 memprof=3,AccessHistogramSize=2,AccessHistogramValues=1/2 1 1 1 1' \
		'f alloc .:1/2 memprof=3,AccessHistogramSize=3,AccessHistogramValues=10/20/30 1 1 1 1' >in
	ok prof-merge --sum-heap in
	prints 'f alloc .:1/2 memprof=3,AccessHistogramSize=3,AccessHistogramValues=11/22/30 2 2 2 2'
}

@test "heap merge: a weight multiplies the additive fields only" {
	put 'f alloc .:1/2 memprof=3,TotalAccessCount=5,MinSize=8,MaxLifetime=60,TotalAccessDensity=2 2 24 100 7' \
		'table access - - 4' >in
	ok prof-merge -w 3,in
	prints 'f alloc .:1/2 memprof=3,TotalAccessCount=15,MinSize=8,MaxLifetime=60,TotalAccessDensity=6 6 72 300 21' \
		'table access - - 12'
}

@test "heap merge: call sites, locations and cold marks unite, and access counts add" {
	put 'f callsite .:1/2 memprof=4 - g' 'table access - - 4 a.c:1' '- literal 0x7 - 1 a.c:9' 'text colddata' '- coldliteral 0x8' >a
	put 'f callsite .:1/2 memprof=4 - g' 'table access - - 5 a.c:1 b.c:2' '- literal 0x7 - 2' 'text colddata' '- coldliteral 0x8' >b
	ok prof-merge a b
	prints_set 'f callsite .:1/2 memprof=4 - g' 'table access - - 9 a.c:1 b.c:2' 'text colddata - - -' \
		'- literal 0x0000000000000007 - 3 a.c:9' '- coldliteral 0x0000000000000008 - -'
}

@test "heap merge: a name replaces its hash, in stacks too" {
	ok prof-merge --sum-heap <(put 'f alloc g:1/1,.:1/2 memprof=3 1 1 1 1' "$(md5 f) alloc $(md5 g):1/1,.:1/2 memprof=3 1 1 1 1")
	prints 'f alloc g:1/1,.:1/2 memprof=3 2 2 2 2'
}

# Filtering

@test "heap filter: names select by the first column, and with --deep by any frame" {
	contexts >in
	ok prof-filter -e '^(keep|work)$' in
	owners_are keep
	ok prof-filter -x '^(keep|work)$' in
	owners_are temp grab
	ok prof-filter --deep -e '^(fill|work)$' in
	owners_are temp grab
	ok prof-filter --deep -x '^(keep|work)$' in
	prints "$(grep grab in)"
}

@test "heap filter: counts are AllocCount" {
	contexts >in
	ok prof-filter --min-count 7 in
	owners_are temp grab
	ok prof-filter --top 1 in
	owners_are temp
	ok prof-filter --hot 90 in
	owners_are temp grab
}

@test "heap filter: --type parts counters from heap data" {
	prof-filter --type alloc "$HEAP/llvm-22/combined.v4.profdata" | prof-encode -o out
	prof-encode "$BASIC.v4.profdata" | cmp - out
}

# Encoding

@test "heap encode: the version is the latest of the input's, or what the content needs" {
	local row
	for row in '3 -' '0 memprof=0' '1 memprof=1' '2 memprof=0 memprof=2' '4 memprof=4 memprof=3'; do
		# shellcheck disable=SC2086 # the traits are words
		printf 'f alloc .:1/2 %s 1 2 3 4\n' ${row#* } | prof-encode -o out
		[[ $(versions_of out) == *" V${row%% *}" ]] || fail "$row: $(versions_of out)"
	done
	for row in 'f callsite .:1/2 memprof=3 - g' 'table access - - 1'; do
		put "$(contexts)" "$row" | prof-encode --strict -o out
		[[ $(versions_of out) == *' V4' ]]
	done
}

@test "heap encode: --llvm keeps a version that the release reads, and replaces the others" {
	local row from release want
	for row in '22/basic.v4 15 v8 V0' '22/basic.v4 16 v9 V0' '22/basic.v3 18 v11 V0' '22/basic.v4 19 v12 V3' \
		'22/basic.v4 20 v12 V3' '22/basic.v4 21 v12 V4' '22/basic.v2 22 v13 V2' '19/basic.v1 19 v12 V1' \
		'19/basic.v1 17 v10 V0' '19/basic.v1 20 v12 V3' '16/basic.v0 19 v12 V0' '16/basic.v0 23 v14 V3'; do
		read -r from release want <<<"$row"
		exits 0 prof-encode --llvm "$release" -o out "$HEAP/llvm-$from.profdata"
		same "$row: $(versions_of out)" "$row: $want"
	done
}

@test "heap encode: a version that the release cannot read, or that does not exist, is refused" {
	local row
	for row in '18 1' '19 4' '20 0' '20 4' '22 1'; do
		run prof-encode --llvm "${row% *}" --memprof-version "${row#* }" -o out "$BASIC.v3.profdata"
		[[ $status == [12] && ! -e out && $output == *"${row% *}"* ]] || fail "$row: status $status" "$output"
	done
	exits 2 prof-encode --memprof-version 5 -o out "$BASIC.v3.profdata"
}

@test "heap encode: the schema is the fields that the input has and the release knows" {
	ok prof-encode -o out "$BASIC.v3.profdata"
	same "$(schema_of out)" '1 5 10 23'
	ok prof-encode --llvm 22 -o out "$HEAP/llvm-19/basic.v0.profdata"
	same "$(schema_of out)" "$(seq 27 | xargs)"
	exits 0 prof-encode --llvm 18 -o out "$HEAP/llvm-22/hist-full.v3.profdata"
	same "$(schema_of out)" "$(seq 25 | xargs)"
	warns fields prof-encode --llvm 15 -o out "$HEAP/llvm-16/basic.v0.profdata"
	same "$(schema_of out)" "$(seq 19 | xargs)"
}

@test "heap encode: the fields that an old release needs are filled in from averages, with a warning" {
	put 'f alloc .:1/2 memprof=3 4 64 1000000 0' >in
	warns fill prof-encode --llvm 17 -o out in
	same "$(schema_of out)" "$(seq 25 | xargs)"
	ok prof-decode out
	[[ $output == *,MinSize=16,MaxSize=16,*,MinLifetime=250000,MaxLifetime=250000,*$'\t4\t64\t1000000\t0' ]]
	exits 1 prof-encode --strict --llvm 17 -o strict in
}

@test "heap encode: a warning counts the contexts that the release will class differently" {
	# Cold on average, but release 16 goes by the shortest life.
	prof-decode "$HEAP/llvm-19/basic.v0.profdata" | sed 's/MinLifetime=2[0-9]\{5\}/MinLifetime=5/' >in
	exits 0 prof-encode --llvm 16 -o out in
	grep -E 'warning: .*\b2 .*' <<<"$stderr" | grep -q class || fail "$stderr"
	exits 0 prof-encode --llvm 19 -o out in
	[[ $stderr != *class* ]]
}

@test "heap encode: below version 4, one warning says that callees and data access are dropped" {
	warns callee prof-encode --llvm 20 -o out "$HEAP/llvm-22/extras.v4.profdata"
	mentions 'data access'
	memory_facts "$HEAP/llvm-22/extras.v4.yaml" | grep -E ' (alloc|callsite) ' >want
	prof-decode out | heap_facts | diff want -
}

@test "heap encode: an AllocCount beyond 32 bits is scaled down with its totals" {
	put 'f alloc .:1/2 memprof=3 4294967295 34359738360 858993459000000 4294967295' >in
	warns '32 bits' prof-encode -o out -w 3,in
	same "$(prof-decode out | cut -f5-)" "$(prof-decode in | cut -f5-)"
}

@test "heap encode: histograms are dropped with a warning" {
	warns histogram prof-encode -o out <(put 'f alloc .:1/2 AccessHistogramSize=2,AccessHistogramValues=1/2 1 16 3 4')
}

@test "heap encode: the summary of version 4 is LLVM's" {
	need_llvm 22
	local name
	for name in basic odd extras; do
		prof-decode "$HEAP/llvm-22/$name.v4.profdata" | prof-encode -o out
		llvm 22 llvm-profdata show --memory out | grep '^#' | diff <(grep '^#' "$HEAP/llvm-22/$name.v4.yaml") -
	done
}

@test "heap encode: counters and heap data share a file" {
	need_llvm 22
	local version combined=$HEAP/llvm-22/combined.v4
	llvm_facts 22 "$BASIC.profraw" >counters
	memory_facts "$combined.yaml" >want
	prof-decode "$combined.profdata" | line_facts | diff counters -
	for version in 2 3 4; do
		ok prof-encode --memprof-version "$version" -o out "$BASIC.v4.profdata" "$BASIC.profraw"
		same "$(flags_of out)" "$(flags_of "$combined.profdata")"
		llvm_facts 22 out | diff counters -
		shown out | diff want -
	done
}

@test "heap encode: LLVM reads our YAML, and so do we" {
	need_llvm 22
	local name
	for name in deep-pie.v3 odd.v4 extras.v4; do
		memory_facts "$HEAP/llvm-22/$name.yaml" >want
		ok prof-encode --format yaml -o out.yaml "$HEAP/llvm-22/$name.profdata"
		llvm 22 llvm-profdata merge --memprof-version=4 -o out out.yaml
		shown out | diff want -
		prof-decode out.yaml | heap_facts | diff want -
	done
}

@test "heap encode: YAML has names where they are known, and the layout of the release" {
	contexts | prof-encode --format yaml >out.yaml
	grep -q 'Function: keep,' out.yaml
	prof-decode out.yaml | sort | diff <(contexts | tr ' ' '\t' | sort) -
	prof-encode --format yaml --llvm 20 "$HEAP/llvm-20/basic.v2.profdata" | sort | diff <(sort "$HEAP/llvm-20/basic.v2.yaml") -
}

# Names

@test "heap names: -b names the hashes in every tool, and encoding hashes them again" {
	local tool
	for tool in prof-decode prof-merge prof-filter; do
		ok "$tool" -b "$BASIC.exe" "$BASIC.v3.profdata"
		includes "$ARCHIVE alloc main:1/13,.:1/10 memprof=3,v13 1 4096 201001 0"
	done
	prof-encode -o want "$BASIC.v3.profdata"
	prof-encode <<<"$output" | cmp want -
	ok prof-filter -b "$BASIC.exe" -e make_buffer "$BASIC.v3.profdata"
	owners_are "$BUFFER"
	prof-encode -b "$BASIC.exe" --format yaml "$BASIC.v3.profdata" | grep "Function: $BUFFER,"
}

@test "heap names: inlined functions and names with suffixes are found, with no symbolizer" {
	local name
	for name in deep-pie.v3 odd.v4; do
		LLVM_SYMBOLIZER=$PWD/none ok prof-decode -b "$HEAP/llvm-22/${name%.*}.exe" "$HEAP/llvm-22/$name.profdata"
		[[ $output != *0x* ]] || fail "$output"
		heap_facts <<<"$output" | diff <(memory_facts "$HEAP/llvm-22/$name.yaml") -
	done
}

@test "heap names: counters in the same file lend theirs" {
	ok prof-decode "$HEAP/llvm-22/combined.v4.profdata"
	includes "$ARCHIVE alloc main:1/13,.:1/10 memprof=4,v13 1 4096 201001 0"
}

@test "heap names: a -b that is missing or no program is an error" {
	put text >plain
	refuses '*gone*' prof-merge -b gone -o out "$BASIC.v3.profdata"
	refuses '*plain*' prof-merge -b plain -o out "$BASIC.v3.profdata"
}

# Raw files

@test "heap raw: each version is marked for the compiler that wrote it" {
	need_symbolizer
	local row name
	for row in '14/basic memprof=0,v8' '16/basic memprof=0,v9' '18/twice memprof=0,v10' \
		'19/basic memprof=3,v12' '22/hist memprof=3,v13'; do
		name=$HEAP/llvm-${row% *}
		ok prof-decode -b "$name.exe" "$name.memprofraw"
		only alloc
		same "$(cut -f4 <<<"$output" | cut -d, -f1,2 | sort -u)" "${row#* }"
	done
	[[ $output == *,AccessHistogram=0,AccessHistogramValues=0/4142/8284/6886/3315$'\t'* ]]
}

@test "heap raw: programs are matched by build id, and no run is lost" {
	need_symbolizer
	memory_facts "$BASIC.yaml" "$BASIC-short.yaml" "$HEAP/llvm-22/odd.yaml" >want
	prof-merge -b "$HEAP/llvm-22/odd.exe" -b "$HEAP/llvm-22/hist.exe" -b "$BASIC.exe" \
		"$BASIC.memprofraw" - "$HEAP/llvm-22/odd.memprofraw" <"$BASIC-short.memprofraw" | heap_facts | diff want -
}

@test "heap raw: one symbolizer serves all runs of a program, and is asked each address once" {
	need_symbolizer
	put '#!/bin/sh' 'echo started >>starts' "tee -a asked | '$LLVM_SYMBOLIZER' \"\$@\"" >wrapper
	chmod +x wrapper
	local deep=$HEAP/llvm-22/deep-pie
	LLVM_SYMBOLIZER=$PWD/wrapper ok prof-merge -j 2 -b "$deep.exe" "$deep.memprofraw"{,,,}
	same "$(cat starts)" started
	[ -s asked ]
	same "$(sort asked | uniq -d)" ''
}

@test "heap raw: the symbolizer is found on PATH, with or without a release in its name" {
	need_symbolizer
	need_no_emulator 'posix_spawn does not report a missing program'
	local name tool
	tool=$(command -v prof-decode)
	prof-decode -b "$BASIC.exe" "$BASIC.memprofraw" >want
	for name in llvm-symbolizer llvm-symbolizer-22; do
		mkdir "$name"
		ln -s "$LLVM_SYMBOLIZER" "$name/$name"
		env -u LLVM_SYMBOLIZER PATH="$PWD/$name" "$tool" -b "$BASIC.exe" "$BASIC.memprofraw" | diff want -
	done
}

@test "heap raw: no program, no symbolizer and a symbolizer that dies are errors" {
	refuses '*basic.memprofraw*-b*' prof-encode -o out "$BASIC.memprofraw"
	need_no_emulator 'posix_spawn does not report a missing program'
	exits 1 env -u LLVM_SYMBOLIZER PATH="$PWD" "$(command -v prof-encode)" -b "$BASIC.exe" -o out "$BASIC.memprofraw"
	mentions llvm-symbolizer LLVM_SYMBOLIZER
	LLVM_SYMBOLIZER=$PWD/gone refuses '*gone*' prof-encode -b "$BASIC.exe" -o out "$BASIC.memprofraw"
	put '#!/bin/sh' 'exit 3' >dies
	chmod +x dies
	LLVM_SYMBOLIZER=$PWD/dies refuses '*' prof-encode -b "$BASIC.exe" -o out "$BASIC.memprofraw"
	[ ! -e out ]
}

@test "heap raw: a wrong program is reported with both build ids" {
	need_symbolizer
	refuses '*' prof-encode -b "$HEAP/llvm-22/odd.exe" -o out "$BASIC.memprofraw"
	mentions "$(awk '/BuildId/ { print $2; exit }' "$BASIC.yaml")" "$(awk '/BuildId/ { print $2; exit }' "$HEAP/llvm-22/odd.yaml")"
}

# Damage

# damaged FILE OFFSET BYTES [OPTION...]: with these bytes in it, the file is refused with one message.
damaged() {
	cp "$1" bad
	poke bad "$2" "$3"
	refuses 'bad: *' prof-merge -o out "${@:4}" bad || fail "$3 at $2 of $1"
}

FAR='\xff\xff\xff\x7f'

# first_site FILE: where the first record with alloc sites names its first stack, in versions 3 and 4.
first_site() {
	local at entries=0
	at=$(heap_word "$1" 2)
	while :; do
		((entries)) || entries=$(le "$1" "$at" 2) at=$((at + 2))
		(($(le "$1" $((at + 32)) 8) == 0)) || break
		at=$((at + 32 + $(le "$1" $((at + 16)) 8))) entries=$((entries - 1))
	done
	echo $((at + 40))
}

@test "heap damage: offsets beyond the file, in each version" {
	local row file word
	for row in '19/basic.v0 0 2' '19/basic.v1 1 3' '22/basic.v2 1 3 5' '22/basic.v3 1 2 3' '22/extras.v4 1 2 3 4'; do
		file=$HEAP/llvm-${row%% *}.profdata
		for word in ${row#* }; do
			damaged "$file" $(($(section_of "$file") + 8 * word)) "$FAR"
		done
	done
	damaged "$file" 40 "$FAR"
}

@test "heap damage: an unknown version, and an unknown field" {
	local file=$BASIC.v3.profdata at
	at=$(section_of "$file")
	damaged "$file" "$at" '\x05'
	damaged "$file" $((at + 32)) "$FAR"
	damaged "$file" $((at + 40)) '\x1c'
}

@test "heap damage: stack indexes, lengths, frame numbers and jumps out of range" {
	local file=$BASIC.v3.profdata site stack
	site=$(first_site "$file")
	stack=$(($(heap_word "$file" 1) + 4 * $(le "$file" "$site" 4)))
	damaged "$file" $((site - 8)) "$FAR"
	damaged "$file" "$site" "$FAR"
	damaged "$file" "$stack" "$FAR"
	damaged "$file" "$stack" '\xff\xff\xff\xff'
	damaged "$file" $((stack + 4)) "$FAR"
	damaged "$file" $((stack + 4)) '\x00\xff\xff\xff'
	damaged "$file" $((stack + 4)) '\x00\x00\x00\x80'
}

@test "heap damage: a stack whose length does not reach the end of the frames that it shares" {
	put 'f alloc a:1/1,b:1/1,.:1/1 memprof=3 1 8 1 1' 'g alloc a:1/1,b:1/1,.:2/2 memprof=3 1 8 1 1' >in
	prof-encode -o good in
	local at
	at=$(heap_word good 1)
	until (($(le good "$at" 4) == 3 && $(le good $((at + 8)) 4) >> 31)); do ((at += 4)); done
	damaged good "$at" '\x02'
}

@test "heap damage: frame ids and stack ids that are in no table" {
	# The first entry of each table gets another hash and key.
	local row file word key at
	for row in '19/basic.v0 1 24' '22/basic.v2 2 24' '22/basic.v2 4 16'; do
		read -r file word key <<<"$row"
		cp "$HEAP/llvm-$file.profdata" half
		at=$(($(heap_word half "$word") + 2))
		poke half $((at + 4)) "$FAR"
		damaged half $((at + key + 4)) "$FAR"
	done
}

@test "heap damage: sizes, offsets and counts of a raw file" {
	need_symbolizer
	local at file=$BASIC.memprofraw
	for at in 8 16 24 32 40 "$(le "$file" 24 8)" "$(le "$file" 32 8)" "$(le "$file" 40 8)" $(($(le "$file" 40 8) + 16)); do
		damaged "$file" "$at" "$FAR" -b "$BASIC.exe"
	done
}

@test "heap damage: bad YAML is refused with its line" {
	sed 's/LineOffset: 9/LineOffset: nine/' "$HEAP/src/extras.yaml" >bad
	refuses "bad:$(grep -n nine bad | cut -d: -f1): *" prof-merge -o out bad
}

# mutants FILE STEP: fill the directory bad with copies that are cut short or have four bytes overwritten.
mutants() {
	local size at hex
	hex=$(od -An -v -tx1 "$1" | tr -d '\n')
	hex=${hex// /\\x} size=$((${#hex} / 4))
	mkdir -p bad
	for ((at = 16; at < size; at += $2)); do
		printf '%b' "${hex:0:4*at}" >"bad/${1##*/}-cut-$at"
		printf '%b' "${hex:0:4*at}\\xfe\\xff\\xff\\xff${hex:4*at+16}" >"bad/${1##*/}-set-$at"
	done
}

@test "heap damage: no cut or overwritten file brings a tool down" {
	need_symbolizer
	local file
	for file in "$HEAP"/llvm-19/basic.v{0,2}.profdata "$BASIC".{v3.profdata,memprofraw} "$HEAP"/llvm-22/extras.v4.{profdata,yaml}; do
		untraced mutants "$file" 13
	done
	# A raw file with a damaged build id would be taken for another program's.
	for file in bad/*memprofraw-set-{??,1[01]?}; do
		rm "$file"
	done
	exits 0 prof-encode -b "$BASIC.exe" --damaged=skip -o out bad
	exits 0 prof-encode -b "$BASIC.exe" --damaged=salvage -o out bad
}

@test "heap: YAML quotes the names that need it, so that we and LLVM read them back" {
	need_llvm 22
	put 'f alloc .:1/2 memprof=4 1 2 3 4' 'a%20"b"%09\c: access - - 7 my%20file.c:3' 'true colddata - - -' >in
	ok prof-encode --format yaml -o out.yaml in
	same "$(prof-merge out.yaml | grep -v alloc)" "$(prof-merge in | grep -v alloc)"
	llvm 22 llvm-profdata merge --memprof-version=4 -o theirs out.yaml
	same "$(prof-merge theirs | grep -v alloc)" "$(prof-merge in | grep -v alloc)"
}
