#!/usr/bin/env bats
# The limits in profpipe(7): what is within them works, and what is beyond is refused at little cost.
# sample.bats has the limit on nesting, for each format.

load ../helpers

# confined COMMAND...: with 256 MiB of address space. A sanitizer needs terabytes.
confined() (
	[ -n "${PROF_SANITIZED:-}" ] || ulimit -v $((256 << 10))
	timeout 60 "$@"
)

# rejects PATTERN FILE: a confined merge fails with this one message.
rejects() {
	exits 1 confined prof-merge -j 1 -o out "$2"
	says "prof-merge: $2:$1"
}

uleb() {
	local n=$1
	for ((; n > 127; n >>= 7)); do
		printf '%b' "\\x$(printf %02x $((n & 127 | 128)))"
	done
	printf '%b' "\\x$(printf %02x "$n")"
}

# raw RECORDS COUNTERS NAMES-FILE: raw version 10. Each record is named f, and has all the counters.
raw() {
	local i size name
	size=$(wc -c <"$3") name=$(md5 f)
	printf '\201rforpl\377'
	words $((10 | 1 << 56)) 0 "$1" 0 "$2" 0 0 0 "$size" 0 0 0 0 0 2
	for ((i = 0; i < $1; i++)); do
		words "$name" $((i + 1)) $((-64 * i)) 0 0 0 "$2" 0
	done
	head -c $((8 * $2)) /dev/zero
	cat "$3"
	head -c $((-size & 7)) /dev/zero
}

# claims PACKED PLAIN: a raw file whose names say that they have these sizes.
claims() {
	{ uleb "$2" && uleb "$1" && head -c "$1" /dev/zero; } >names
	raw 1 1 names
}

heap_line() { awk -v n="$1" 'BEGIN { printf "f alloc "; while (--n) printf "g:%d/1,", n; print ".:1/1 memprof=3 1 8 1 1" }'; }

heap_yaml() {
	put --- HeapProfileRecords: '  - GUID: 0x1' '    AllocSites:' '      - Callstack:'
	awk -v n="$1" 'BEGIN { while (n--) print "          - { Function: 0x1, LineOffset: " n ", Column: 1, IsInlineFrame: false }" }'
	put '        MemInfoBlock:' '          AllocCount: 1' ...
}

@test "limits: 40,000 inputs with 64 descriptors and more threads than that" {
	mkdir runs
	untraced tee runs/{1..200} <"$RUN" >/dev/null
	awk 'BEGIN { while (n++ < 200) print "runs" }' >list
	ulimit -n 64
	ok prof-merge -j 200 -f list
	includes 'work func 0x09e174bb72cbcdef ir,raw10,icall=1,memop=1 40000000 5720000 40000 0'
	ok prof-check -j 200 -o report runs runs
	same "$(grep -c 'sound$' report)" 400
}

@test "limits: a stream may inflate 1032-fold up to 4 MiB, and 200-fold beyond" {
	need timeout
	local sizes packed plain
	for sizes in '1000 1032000' "10000 $((4 << 20))" '400000 80000000'; do
		read -r packed plain <<<"$sizes"
		untraced claims "$packed" $((plain + 1)) >in
		rejects "* $packed bytes of names cannot inflate to $((plain + 1))" in
		# Within the limit the stream is looked at, and found to be zeros.
		untraced claims "$packed" "$plain" >in
		rejects '*zlib*' in
	done
}

@test "limits: sizes that a file only claims are not allocated" {
	need timeout
	local offset
	rejects ' offset 808: *' "$TROUBLE/name-length-zlib.profraw"
	rejects ' offset 8??: *' "$TROUBLE/name-length-plain.profraw"
	# The numbers of records and of counters, and one function's number of counters.
	for offset in 24 40 208; do
		cat "$RUN" >in
		poke in "$offset" '\0\0\0\x40'
		rejects ' offset *' in
	done
	# The number of sections.
	cat "$DATA/sample/llvm-22/calc.extbinary.prof" >in
	poke in 10 '\0\0\0\x40'
	rejects ' offset *' in
}

@test "limits: raw records may cover their counters 16 times" {
	need timeout
	printf '\1\0f' >names
	untraced raw 16 10000 names >in
	ok confined prof-merge -j 1 -o out in
	same "$(awk '{ n += NF - 4 } END { print n }' out)" 160000
	untraced raw 17 10000 names >in
	rejects ' offset *shares its counters*' in
}

@test "limits: a heap stack may have 10000 frames" {
	need timeout
	local version form
	heap_line 10000 >in
	for version in 2 3; do
		prof-encode --memprof-version "$version" in | prof-encode --format yaml | prof-decode >got
		same "$(awk '{ print split($3, frames, ",") }' got)" 10000
	done
	for form in line yaml; do
		"heap_$form" 10001 >in
		rejects '*10000*' in
	done
}

@test "limits: a million levels of nesting are refused in little memory" {
	need timeout
	awk 'BEGIN { printf "f sample ."; while (n++ < 1000000) printf ":1,f"; print " afdo 1 0" }' >in
	rejects '1: *1000*' in
}

@test "limits: when memory runs out, the tool says so and the old output stays" {
	# Nothing confines a sanitized tool, and a skip would fail the run.
	[ -z "${PROF_SANITIZED:-}" ] || return 0
	need timeout
	mkdir dir
	put precious >dir/out
	exits 1 confined prof-merge -j 1 -o dir/out < <(printf 'f\tfunc\t0x1\tir\t1\n' && cat /dev/zero 2>/dev/null)
	says 'prof-merge: out of memory'
	same "$(ls -A dir) $(cat dir/out)" 'out precious'
}
