#!/usr/bin/env bats
# prof-order and prof-data order.

load ../helpers

# trace WEIGHT NAME...
trace() { put "- trace - - $*"; }

# orders 'NAME...' ARGUMENT...
orders() {
	ok prof-order "${@:2}"
	same "${output//$'\n'/ }" "$1"
}

# Each of these three takes SEED RUNS SIZE, and prints the traces of one made-up program.

# Runs use some of 30 features, roughly in order; a feature calls most of its own and shared functions.
features() {
	awk -v seed="$1" -v runs="$2" -v size="$3" "$AWK_RANDOM"'
	BEGIN {
		for (f = 0; f < 30; f++) {
			odds[f] = f < 2 ? 100 : 5 + pick(60)
			for (n[f] = 0; n[f] < 5 || pick(int(size / 25)); n[f]++)
				calls[f, n[f]] = pick(4) ? "own" f "_" n[f] : "shared" pick(int(size / 8))
		}
		for (run = 1; run <= runs; run++) {
			printf "- trace - - 1"
			for (f = 0; f < 30; f++) {
				j = f > 5 ? f - pick(4) : f
				turn[f] = turn[j]
				turn[j] = f
			}
			for (t = 0; t < 30; t++)
				if (pick(100) < odds[f = turn[t]])
					for (i = 0; i < n[f]; i++)
						if (pick(20) && seen[calls[f, i]] != run) {
							seen[calls[f, i]] = run
							printf " %s", calls[f, i]
						}
			print ""
		}
	}'
}

# Runs walk a call graph, in which a third of the calls depend on chance.
call_graph() {
	awk -v seed="$1" -v runs="$2" -v size="$3" "$AWK_RANDOM"'
	function call(f,    i) {
		if (seen[f] == run)
			return
		seen[f] = run
		printf " f%d", f
		for (i = 1; i <= n[f]; i++)
			if (pick(100) < odds[f, i])
				call(callee[f, i])
	}
	function link(from, to) {
		callee[from, ++n[from]] = to
		odds[from, n[from]] = pick(3) ? 100 : pick(100)
	}
	BEGIN {
		for (f = 1; f < size; f++) {
			link(pick(f), f)
			if (!pick(5))
				link(pick(f), f)
		}
		for (run = 1; run <= runs; run++) {
			printf "- trace - - 1"
			call(0)
			print ""
		}
	}'
}

# Each run follows one of six scripts that overlap, strays now and then, and may stop early.
scripts() {
	awk -v seed="$1" -v runs="$2" -v size="$3" "$AWK_RANDOM"'
	BEGIN {
		steps = int(size / 3)
		for (i = 0; i < 6 * steps; i++)
			script[i] = pick(size)
		for (run = 1; run <= runs; run++) {
			printf "- trace - - 1"
			first = pick(6) * steps
			for (i = 0; i < steps && pick(2 * steps); i++)
				if (seen[f = pick(50) ? script[first + i] : pick(size)] != run) {
					seen[f] = run
					printf " f%d", f
				}
			print ""
		}
	}'
}

# as_text: the trace lines on standard input in LLVM's text, with a record for each function.
as_text() {
	awk '{
		weight[NR] = $5
		for (i = 6; i <= NF; i++) {
			names[NR] = names[NR] $i ","
			known[$i]
		}
	}
	END {
		print ":ir\n:temporal_prof_traces\n" NR "\n" NR
		for (i = 1; i <= NR; i++)
			print weight[i] "\n" names[i]
		for (name in known)
			print "\n" name "\n1\n1\n1"
	}'
}

# pages ORDER TRACES: with 32 functions to a page, the pages that the runs have touched when they
# end, and the same added up over all their steps. Functions outside the order are passed over.
pages() {
	awk '
	NR == FNR {
		if (!/^#/ && !($0 in page))
			page[$0] = int(placed++ / 32)
		next
	}
	{
		touched = 0
		for (i = 6; i <= NF; i++) {
			name = $i
			sub(/.*;/, "", name)
			if (!(name in page))
				continue
			touched += (latest[page[name]] != FNR)
			latest[page[name]] = FNR
			area += touched
		}
		total += touched
	}
	END { printf "%.0f %.0f\n", total, area }' "$1" "$2"
}

# near_llvm PROFILE TRACES: by both measures, our order is within 5% of LLVM's on the traces.
near_llvm() {
	local ours theirs
	prof-order -o ours "$1"
	llvm 22 llvm-profdata order --output theirs "$1"
	same "$(sort ours)" "$(grep -v '^#' theirs | sort -u)"
	read -r -a ours < <(pages ours "$2")
	read -r -a theirs < <(pages theirs "$2")
	echo "pages and area: ours ${ours[*]}, LLVM's ${theirs[*]}"
	((ours[0] > 0 && ours[0] * 100 <= theirs[0] * 105 && ours[1] * 100 <= theirs[1] * 105))
}

# laid_out PROGRAM ORDER: the listed functions that the program has, by address.
laid_out() {
	llvm 22 llvm-nm -n "$1" |
		awk 'NR == FNR { listed[$0]; next } $2 ~ /[tT]/ && $3 in listed { print $3 }' "$2" - | uniq
}

# near_llvm_on MODEL
near_llvm_on() {
	local seed
	need_llvm 22
	for seed in 1 2 3; do
		"$1" "$seed" $((seed * 15 + 20)) 1500 >all
		tail -n 20 all >held-out
		head -n $((seed * 15)) all | as_text >training
		near_llvm training held-out
	done
}

@test "order: held-out runs of features touch few pages" { near_llvm_on features; }
@test "order: held-out walks of a call graph touch few pages" { near_llvm_on call_graph; }
@test "order: held-out runs of scripts touch few pages" { near_llvm_on scripts; }

@test "order: held-out runs of a real program touch few pages, and lld follows the file" {
	need gzip
	need_llvm 22 clang ld.lld llvm-nm
	gzip -dc "$DATA/order/traces.gz" >all
	head -n 30 all | tee lines | as_text >text
	llvm 22 llvm-profdata merge -o training text
	tail -n 30 all >held-out
	near_llvm training held-out
	prof-order lines | cmp - ours

	sort ours | awk '{ print ".section .text." $0 ",\"ax\"\n" $0 ": .byte 0" }' >program.s
	llvm 22 clang --target=x86_64-linux-gnu -c program.s
	ok llvm 22 ld.lld -shared --symbol-ordering-file=ours -o ordered program.o
	[ "$(wc -l <ours)" -gt 500 ]
	laid_out ordered ours | diff ours -
}

@test "order: lld takes the file without a warning, static namesakes and all" {
	need_llvm 22 clang ld.lld llvm-nm
	find_llvm 22 ld.lld
	# shellcheck disable=SC2154 # find_llvm sets it
	local build=(llvm 22 clang -w "--ld-path=$llvm_tool" "$DATA"/src/{calls,util}.c)
	"${build[@]}" -fprofile-generate -ftemporal-profile -o program
	LLVM_PROFILE_FILE=run.profraw ./program >/dev/null
	LLVM_PROFILE_FILE=longer.profraw ./program 1000 >/dev/null
	llvm 22 llvm-profdata merge -j 1 -o indexed ./*.profraw
	prof-order -o order ./*.profraw
	prof-order indexed | cmp - order
	ok "${build[@]}" -ffunction-sections -Wl,--symbol-ordering-file=order -o ordered
	laid_out ordered order | diff order -
	[ "$(laid_out program order)" != "$(cat order)" ]
}

@test "order: one trace keeps its order, and a repeated call counts once" {
	trace 1 "$(seq 1000 | shuffle 1 | sed 's/^/f/' | tee expected | tr '\n' ' ')" f7 f1 >in
	prof-order in | diff expected -
}

@test "order: unrelated runs are kept apart" {
	local name
	for name in a b; do trace 1 "$(seq -s ' ' -f "%g$name" 64)"; done >in
	same "$(prof-order in | tr -d 0-9 | uniq | sort)" "$(put a b)"
}

@test "order: the order of inputs and the number of threads change nothing" {
	scripts 4 24 6000 >in
	prof-order -j 1 in >expected
	shuffle 1 <in | split -l 5 - part.
	prof-order -j 5 part.* | cmp expected -
	prof-data order in | sed 1,2d | cmp expected -
}

@test "order: a weight counts as that many runs" {
	features 5 6 400 >light
	features 6 2 400 >heavy
	prof-order light -w 3,heavy >weighed
	prof-order light heavy heavy heavy | cmp weighed -
	prof-order light heavy >plain
	exits 1 cmp weighed plain
}

@test "order: the heavier run comes first, at any weight" {
	{ trace 1 a b c d && trace 2 w x y z; } >in
	orders 'w x y z a b c d' in
	{ trace 1 a b c d && trace "$MAX" w x y z && trace "$MAX" w x y z; } >in
	orders 'w x y z a b c d' in
	{ trace 0 a b c d && trace 1 w x y z; } >in
	orders 'w x y z a b c d' in
}

@test "order: static functions lose their file, and namesakes are listed once" {
	orders 'main helper copy classify mix twice negate' "$INSTR/llvm-22/temporal.profraw"
	trace 1 'a;b/c.c;f' old.c:g '-[A%20b:c:]' 'x.m;-[B%20d:]' f >in
	orders 'f g -[A b:c:] -[B d:]' in
}

@test "order: a hash takes its name from any input, or is left out" {
	trace 1 a "$(md5 'u.c;b')" c >in
	warns 'left out 1 traced function known only by hash' prof-order in
	prints a c
	refuses '*known only by hash*' prof-order --strict in
	put "u.c;b func $H1 ir 1" >names
	orders 'a b c' in names
}

@test "order: names that would break the file are left out" {
	trace 1 a b%0ac %23d % e >in
	warns 'left out 3 names that an order file cannot hold' prof-order in
	prints a e
}

@test "order: an input with nothing to order is refused" {
	refuses 'the input has no traces: *-ftemporal-profile' prof-order -o out "$RUN"
	trace 1 "$H1" >in
	exits 1 prof-order -o out in
	mentions 'the traces name no function'
	[ ! -e out ]
}

@test "prof-data order: prints what LLVM does where one order is best" {
	need_llvm 22
	local file
	trace 1 a 'd/m.c;b' m.c:c 'x;y;z' ';q' 'r;' | as_text >names
	for file in names "$INSTR"/llvm-22/temporal.prof{raw,data}; do
		ok prof-data order "$file"
		same "$output" "$(llvm 22 llvm-profdata order "$file")"
	done
	ok prof-data order -output=out - <names
	llvm 22 llvm-profdata order names | cmp - out
	warns 'no traces' prof-data order "$RUN"
	same "$output" "$(llvm 22 llvm-profdata order "$RUN")"
}

@test "prof-data order: the last traces of the file judge the order" {
	need_llvm 22
	{ trace 2 "$(seq -s ' ' -f f%g 0 99)" && trace 1 f99 f0 f31 f32 new f64 && trace 5 f1 f40; } | as_text >text
	llvm 22 llvm-profdata merge -o indexed text
	ok prof-data order --num-test-traces=2 indexed
	same "$output" "$(llvm 22 llvm-profdata order --num-test-traces=2 indexed)"
	[[ $output == *'curve: 1.500000e+01'* ]] # 1 + 2 + 2 + 3 + 4, and 1 + 2

	features 1 30 1000 >all
	as_text <all | prof-data order -num-test-traces 10 - >ours
	tail -n 10 all >held-out
	same "$(sed -n 2p ours)" \
		"$(pages ours held-out | awk '{ printf "# Total area under the page fault curve: %e", $2 }')"
}

@test "prof-data order: a trace must be left to learn from" {
	{ trace 1 a && trace 1 b; } >in
	refuses "--num-test-traces: expected fewer than the profile's 2 traces, found 2" \
		prof-data order --num-test-traces=2 in
}
