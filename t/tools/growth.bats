#!/usr/bin/env bats
# A small input that stands for gigabytes is refused, and many similar keys take linear time.
# shellcheck disable=SC2154

load ../helpers

GROWS='repeated names, deep stacks or declared sites would take more than * MiB*'

# capped COMMAND...: with 20 seconds of CPU and files of 100 MiB.
capped() (
	ulimit -t 20 -f $((100 << 10))
	"$@"
)

# outgrows SUBJECT TOOL ARGUMENT...
outgrows() {
	exits 1 capped "${@:2}" -o out
	says "$2: $1: $GROWS"
	[ ! -e out ]
}

long_name() { head -c "$1" /dev/zero | tr '\0' n; }

# repeat COUNT FORMAT: a line for each number from 1.
repeat() { awk -v n="$1" -v format="$2\n" 'BEGIN { for (i = 1; i <= n; i++) printf format, i }'; }

@test "growth: a long name above many samples" {
	{ put "$(long_name 100000):1:1" && repeat 3000 ' %d: 1'; } >in
	local tool
	for tool in prof-decode prof-merge prof-encode prof-fold prof-top; do
		outgrows in "$tool" in
	done
	outgrows in prof-diff in in
	outgrows in prof-data merge --sample --text in
	put 'f sample . afdo 5 1' >good
	ok prof-merge good
	local want=$output
	exits 0 prof-merge --damaged=skip in good
	same "$output" "$want"
}

@test "growth: up to 64 MiB, any proportion will do" {
	{ put "$(long_name 20000):1:1" && repeat 3000 ' %d: 1'; } >in
	same "$(prof-decode in | wc -l)" 3001
}

@test "growth: a long name with many values" {
	{ put :ir "$(long_name 100000)" 1 1 1 1 1 3000 && repeat 3000 '1\n%d:1'; } >in
	outgrows in prof-merge in
	outgrows in prof-decode in
}

@test "growth: raw runs that declare too many sites, read on several threads" {
	need python3
	python3 - >in <<-'END'
		import hashlib, struct, sys
		n, name, base = 5000, hashlib.md5(b"f").digest()[:8], 1 << 40
		sys.stdout.buffer.write(
		    struct.pack("<11Q", 0xff6c70726f667281, 8, 0, n, 0, n, 0, 3, base, 0, 1)
		    + b"".join(name + struct.pack("<4QIHH", i, base - 40 * i, 0, 0, 1, 65535, 0) for i in range(n))
		    + b"".join(struct.pack("<Q", i != 1) for i in range(n)) + b"\1\0f\0\0\0\0\0"
		    + struct.pack("<II", 8, 0) * n)
	END
	for _ in 1 2 3 4 5 6 7 8; do
		outgrows in prof-merge -j 8 in in in in in in in in
	done
}

@test "growth: a long name that others give by its hash" {
	local name hash
	name=$(long_name 100000) hash=$(md5 "$name")
	put "$name func 0x1 ir 1" >named
	repeat 5000 "f icall 0x%x 0 1 $hash" >calls
	outgrows 'the sum of the inputs' prof-merge named calls
	repeat 5000 "f alloc $hash:%d/1,.:1/1 - 1 8 1 1" >stacks
	outgrows 'the sum of the inputs' prof-merge named stacks
}

@test "growth: sites that are only declared" {
	repeat 5000 'f func 0x%x ir,icall=65535 1' >in
	outgrows in prof-encode in
	{ repeat 5000 'f func 0x%x ir 1' && repeat 5000 'f memop 0x%x 65534 1 8'; } >in
	outgrows in prof-encode in
	repeat 10 'f func 0x%x ir,icall=65535 1' >in
	same "$(prof-encode in | prof-decode | grep -c icall=65535)" 10
}

@test "growth: a stack that is stored with each of thousands of inlined functions" {
	put "f alloc main:1/1,$(repeat 9000 'g%d:1/1i' | tr '\n' ,).:1/1i - 1 8 1 1" >in
	outgrows in prof-encode --format yaml in
}

@test "growth: what would be compressed beyond the limit is written so that it opens" {
	put "$(long_name 5000000) sample . afdo 5 1" >in
	prof-encode --compress in | prof-decode | cut -f 1 | cmp - <(cut -d ' ' -f 1 in)
}

@test "growth: metadata finds its functions in any order" {
	local i
	{
		put 'f:100:1' ' 0: 1'
		for ((i = 1; i <= 100; i++)); do put " $i: g:1" '  1: 1' "  !CFGChecksum: $i"; done
		put ' !CFGChecksum: 7'
	} >text
	prof-encode --format extbinary -o in text
	# The file ends with 100 entries of 5 bytes, each starting with its line.
	same "$(tail -c 500 in | od -A n -v -t u1 -w5 | awk '$1 == NR' | wc -l)" 100
	head -c -500 in >reversed
	printf '%b' "$(tail -c 500 in | od -A n -v -t x1 -w5 | tac | sed 's/ /\\x/g' | tr -d '\n')" >>reversed
	same "$(prof-decode reversed)" "$(prof-decode in)"
}

@test "growth: many hashes under one name" {
	repeat 100000 'f func 0x%x ir 1 2' | capped prof-encode -o in
	same "$(capped prof-merge in in | grep -c $'\t2\t4$')" 100000
	capped prof-data overlap in in | grep -q 'functions overlap: 100000'
	capped prof-diff --min-similarity 100 in in
}

# Undoes the unseeded mixing of base/index.h, so that all hashes would start at one slot.
@test "growth: hashes that are chosen to collide" {
	need python3
	python3 - >in <<-'END'
		for k in range(1, 200001):
		    y = ((0x12345678 << 32) + k) * 0xcfee444d8b59a89b % 2**64
		    print("0x%016x func 0x1 ir 1" % (y ^ y >> 31 ^ y >> 62))
	END
	same "$(capped prof-merge in | wc -l)" 200000
}
