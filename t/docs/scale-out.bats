#!/usr/bin/env bats
# The ways past one process in share/doc/scale-out.md. "make check-spark" tests the Spark job.

load ../helpers

TREE=$TOP/share/examples/tree-merge/Makefile

# confined COMMAND...: with 32 MiB of address space. A sanitizer needs terabytes.
confined() (
	[ -n "${PROF_SANITIZED:-}" ] || ulimit -v $((32 << 10))
	"$@"
)

# wide SEED: 5000 functions of 1000 counters, which take 40 MB in memory, in an order of its own.
wide() {
	awk -v seed="$1" "$AWK_RANDOM"'
	BEGIN {
		while (n++ < 998)
			rest = rest " " pick(10)
		for (i = 0; i < 5000; i++)
			print "f" i, "func 0x1 ir", pick(1000), pick(1000) rest
	}' | shuffle "$1"
}

# Four hosts with three runs each. Programs overlap, and have value profiles.
make_runs() {
	local host=0 names name
	for names in 'ir ir-b vtable' 'shlib ir vtable' 'ir-b shlib plain-names' 'vtable ir ir-b'; do
		mkdir -p "runs/$((++host))"
		for name in $names; do
			cp "$INSTR/llvm-22/$name.profraw" "runs/$host"
		done
	done
}

# is_sum PROFILE INPUT...: it is what one process makes of the inputs, and LLVM if it is there.
is_sum() {
	prof-encode "${@:2}" | cmp - "$1" || return
	find_llvm 22 llvm-profdata || return 0
	llvm 22 llvm-profdata merge -j 1 -o theirs "${@:2}" || return
	# LLVM cannot name the target of shlib's call from the library into the program.
	llvm_facts 22 theirs | sed '/^lib_apply icall/s/?$/step/' | sort >want
	llvm_facts 22 "$1" | sort >got && [ -s want ] && diff want got
}

tree_make() { env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL make -j 4 -f "$TREE" "$@"; }

need_gnu() {
	need "$1"
	[[ $("$1" --version 2>/dev/null) == GNU* ]] || skip "$1 is not GNU's"
}

@test "scale-out: sort and --sorted add up more than fits in memory" {
	wide 1 >a
	wide 2 >b
	if [ -z "${PROF_SANITIZED:-}" ]; then
		exits 1 confined prof-merge -j 1 -o sum a b
		says 'prof-merge: out of memory'
	fi
	confined prof-decode -j 1 a b | confined sort -S 4M -T . | confined prof-merge -j 1 --sorted >sum
	prof-merge a b | cmp - sum

	find_llvm 22 llvm-profdata || return 0
	prof-encode --llvm 22 -o a.profdata a
	prof-encode --llvm 22 -o b.profdata b
	llvm 22 llvm-profdata merge -j 1 -o theirs a.profdata b.profdata
	prof-encode --llvm 22 sum | cmp - theirs
}

@test "scale-out: sort and --sorted keep value profiles" {
	make_runs
	prof-decode runs | sort | prof-merge --sorted | prof-encode -o total
	is_sum total runs
}

@test "scale-out: --sorted leaves a hash apart from its name, and prof-encode joins them" {
	put 'main func 0x1 ir 1' "$(md5 main) func 0x1 ir 2" >in
	sort in | prof-merge --sorted >sum
	same "$(cut -f 1,5 sum)" "$(md5 main)"$'\t2\nmain\t1'
	prof-encode -o total sum
	prof-encode in | cmp - total
}

@test "scale-out: a failure gets through sort" {
	exits 1 prof-decode "$RUN" "$TROUBLE/cut-in-names.profraw"
	sort <<<"$output" >sorted
	exits 1 prof-merge --sorted sorted
	mentions cut-in-names
}

@test "scale-out: new runs fold into a running total" {
	local host
	make_runs
	cp -R runs new
	for host in 1 2 3 4; do
		ok prof-collect total "new/$host/"
	done
	is_sum total runs
}

@test "scale-out: a damaged total is not skipped and then replaced" {
	make_runs
	prof-encode runs/1 | head -c 700 >total || :
	cp total before
	refuses 'total: *; not skipped, since the output would replace it' prof-encode --damaged=skip -o total total runs/2
	cmp before total
}

@test "scale-out: a total in lines keeps the values that a binary one cuts" {
	awk 'BEGIN { print "f func 0x1 ir,memop=1 1"; while (n++ < 256) print "f memop 0x1 0", n, n }' >old
	put 'f func 0x1 ir,memop=1 1' 'f memop 0x1 0 1000 1' >new
	prof-merge -o total.lines old
	prof-merge -o total.lines total.lines new
	prof-merge old new | cmp - total.lines
	prof-encode -o total old
	ok prof-merge total new
	includes "f memop $H1 0 1000 1"
	ok prof-decode total.lines
	includes "f memop $H1 0 1001 1"
}

@test "scale-out: a tree merge under make -j, which redoes only what changed" {
	need_gnu make
	make_runs
	ok tree_make
	is_sum total.profdata runs

	find . -exec touch -t 202001010000 {} +
	cp "$RUN" runs/2
	rm runs/3/shlib.profraw
	ok tree_make
	same "$(grep -o 'runs/.$' <<<"$output" | sort)" "$(put runs/2 runs/3)"
	is_sum total.profdata runs
}

@test "scale-out: a tree merge under GNU parallel" {
	need_gnu parallel
	make_runs
	mkdir sums
	find runs -type f |
		HOME=$PWD parallel -j 3 -N 5 --halt now,fail=1 prof-merge -j 1 -o 'sums/{#}' '{}'
	same "$(ls sums)" "$(put 1 2 3)"
	prof-encode -o total sums
	is_sum total runs
}
