#!/usr/bin/env bats
# Laws that hold for any input, tried on seeded random ones. PROF_SEEDS='7 8 9' tries others.

load ../helpers

read -ra SEEDS <<<"${PROF_SEEDS:-1 2 3}"

# random_names SEED: distinct names of any bytes, each spelled twice: with every byte escaped,
# and as prof-lines(5) says it is written. Decoding UTF-8 by value keeps this independent of the tools.
random_names() {
	awk -v seed="$1" "$AWK_RANDOM"'
	function character(i,    size, code, k) {
		if (b[i] < 128)
			return b[i] > 32 && b[i] != 127 && b[i] != 35 && b[i] != 37 && b[i] != 44
		size = b[i] >= 248 ? 0 : b[i] >= 240 ? 4 : b[i] >= 224 ? 3 : b[i] >= 192 ? 2 : 0
		if (!size || i + size - 1 > n)
			return 0
		code = b[i] % 2 ^ (7 - size)
		for (k = 1; k < size; k++) {
			if (int(b[i + k] / 64) != 2)
				return 0
			code = code * 64 + b[i + k] % 64
		}
		if (code < (size == 2 ? 128 : size == 3 ? 2048 : 65536) || code > 1114111 || int(code / 2048) == 27)
			return 0
		return size
	}
	BEGIN {
		leads = split("192 194 223 224 226 237 238 240 243 244 245", lead)
		while (made < 400) {
			for (n = 0; n == 0 || pick(6);)
				if (pick(3)) {
					b[++n] = pick(pick(2) ? 128 : 256)
				} else {
					b[++n] = lead[1 + pick(leads)] + 0
					for (k = pick(4); k > 0; k--)
						b[++n] = 128 + pick(64)
				}
			escaped = written = ""
			for (i = 1; i <= n; i++)
				escaped = escaped sprintf("%%%02X", b[i])
			for (i = 1; i <= n;)
				if (size = character(i))
					while (size--)
						written = written sprintf("%c", b[i++])
				else
					written = written sprintf("%%%02X", b[i++])
			if (written ~ /^([-.]$|0[xX])/ || escaped ~ /^%EF%BB%BF/ || seen[escaped]++)
				continue
			print escaped, written
			made++
		}
	}'
}

# random_profile SEED: 1500 lines of every type about 40 functions, so that most have equals.
random_profile() {
	awk -v seed="$1" "$AWK_RANDOM"'
	function name(i) { return (i % 4 == 0 ? "dir/a%20b.c;f" : i % 4 == 1 ? "é" : i % 4 == 2 ? "1e" : "_Z") i }
	function count() { return pick(4) ? pick(10 ^ pick(7)) : 0 }
	function counters(n,    s) {
		while (n--)
			s = s "\t" count()
		return s
	}
	BEGIN {
		OFS = "\t"
		for (line = 0; line < 1500; line++) {
			f = name(i = pick(40))
			hash = sprintf("0x%08x%08x", i * 7919, i % 5 ? 1 : 1 + pick(3))
			type = pick(20)
			if (type < 9)
				print f, "func", hash, "ir,v12,temporal,icall=2,memop=1,vtable=1" counters(1 + i % 6)
			else if (type < 12)
				print f, "icall", hash, pick(2), count(), name(pick(5))
			else if (type < 13)
				print f, "icall", hash, 0, count(), "0x0000000000000000", 1
			else if (type < 16)
				print f, "memop", hash, 0, count(), pick(6)
			else if (type < 17)
				print f, "vtable", hash, 0, count(), "_ZTV" pick(3)
			else if (type < 18)
				print f, "bitmap", hash, sprintf("0x%02x%02x", 2 ^ pick(8), 2 ^ pick(8)), "-"
			else if (type < 19)
				print "-", "trace", "-", "-", 1 + pick(3), f, name(pick(40))
			else
				print "-", "buildid", sprintf("0x%04x", pick(9)), "-", "-"
		}
	}'
}

# awkward SEED: lines that leave prof-encode conflicts to resolve, or that saturate.
awkward() {
	awk -v seed="$1" -v f="$(md5 _Z3)" "$AWK_RANDOM"'
	BEGIN {
		for (i = 0; i < 300; i++)
			print "wide memop 0x1 0", 1 + pick(3), i "\n- trace - -", 1, "_Z" (3 + 4 * pick(9))
		for (i = 0; i < 20; i++) {
			print "wide func 0x1 ir,v" 10 + pick(3) ",memop=1 184467440737095516" pick(2) "0", pick(5)
			print "clash func 0x1 ir,icall=" 1 + pick(2), pick(2) ? "2 2" : 4 "\nclash icall 0x1 0 1 " f
			print "pseudo" pick(8), "func 0x1 ir" (pick(4) ? pick(2) ? ",hot" : ",warm" : ""), 0, pick(9)
			print f, "func 0x5 ir 1\n- untraced - -", pick(9)
		}
	}'
}

# deal SEED N: scatter standard input over the files parts/0 to parts/N-1.
deal() {
	rm -rf parts
	mkdir parts
	awk -v seed="$1" -v n="$2" "$AWK_RANDOM"'{ print > ("parts/" pick(n)) }'
}

# survives AWK: splitting every line into fields and joining them again changes nothing.
survives() {
	need "$1"
	local locale
	random_names 1 | awk '{ print $1, "func 0xffffffffffffffff fe 18446744073709551613 9007199254740993" }' >names
	prof-decode names "$INSTR"/{llvm-22/{vtable,temporal,mcdc},made/raw11-uniform,rust/pgo}.profraw >in
	for locale in C C.UTF-8; do
		# shellcheck disable=SC2016
		LC_ALL=$locale "$1" '{ $1 = $1; print }' in | prof-decode | cmp in -
	done
	# shellcheck disable=SC2016
	prof-decode "$RUN" | "$1" '{ $5 *= 1000000.5; print }' | prof-merge >scaled
	same "$(grep startup scaled | cut -f 5 | cut -c 1-5) $(grep op_add scaled | grep func | cut -f 5)" '50000 900000450'
}

@test "property: any name is written as specified, and read back" {
	local seed
	for seed in "${SEEDS[@]}"; do
		random_names "$seed" >names
		awk -v h="$H1" '{ print $1, "func", h, "fe,v12,icall=1", NR "\n" $1, "icall", h, 0, 1, $1 }' names >escaped
		awk -v h="$H1" -v OFS='\t' '{ print $2, "func", h, "fe,v12,icall=1", NR "\n" $2, "icall", h, 0, 1, $2 }' names >written
		prof-decode escaped | cmp written -
		prof-decode written | cmp written -
		prof-encode escaped | prof-merge | cmp <(sort -s -k 1,1 written) -
		same "$(prof-decode escaped | LC_ALL=C.UTF-8 grep -c '^.*$')" 800
	done
}

@test "property: merged counts are the sums that awk finds" {
	local seed
	for seed in "${SEEDS[@]}"; do
		random_profile "$seed" | grep -Ev 'bitmap|buildid|trace' >in
		awk -v OFS='\t' '
		{
			last = $2 == "func" ? NF : 5
			key = $1 OFS $2 OFS $3 OFS $4 SUBSEP ($2 == "func" ? "" : OFS $6 (NF > 6 ? OFS $7 : ""))
			width[key] = last
			for (i = 5; i <= last; i++)
				sum[key, i] += 4 * $i
		}
		END {
			for (key in width) {
				split(key, part, SUBSEP)
				for (i = 5; i <= width[key]; i++)
					part[1] = part[1] OFS sum[key, i]
				print part[1] part[2]
			}
		}' in | sort >want
		prof-merge in -w 3,in | sort | diff want -
	done
}

@test "property: merging ignores order, grouping and the number of threads" {
	local seed threads part
	for seed in "${SEEDS[@]}"; do
		{ random_profile "$seed" && awkward "$seed"; } >in
		prof-merge in >want
		sort -c -s -k 1,1 want
		prof-merge want | cmp want -
		shuffle "$seed" <in | prof-merge | cmp want -
		deal "$seed" 9 <in
		for threads in 1 2 7; do
			prof-merge -j "$threads" parts | cmp want -
		done
		for part in parts/[0-3]; do
			prof-merge -o "$part" "$part"
		done
		prof-merge parts/[5-8] parts/0 | prof-merge parts/[1-4] - | cmp want -
	done
}

@test "property: --sorted gives what a plain merge gives" {
	local seed
	for seed in "${SEEDS[@]}"; do
		random_profile "$seed" >in
		sort in | prof-merge --sorted | cmp <(prof-merge in) -
	done
}

@test "property: how prof-encode resolves conflicts depends on the content alone" {
	local seed
	for seed in "${SEEDS[@]}"; do
		{ random_profile "$seed" && awkward "$seed"; } >in
		prof-encode -o want in
		prof-decode in | shuffle "$seed" | prof-merge | prof-encode | cmp want -
		deal "$seed" 9 <in
		prof-encode -j 3 parts | cmp want -
		prof-encode want | cmp want -
	done
}

@test "property: raw files give the same bytes directly and through lines, on any number of threads" {
	local seed threads
	put "$INSTR"/{llvm-{9,13,16,17,22,23}/ir,llvm-22/{ir-b,shlib,cs,vtable,temporal,temporal-b},made/be-raw10-m32}.profraw >once
	cat once once once | awk '{ print NR % 3 + 1 "," $0 }' >list
	prof-decode -f list >lines
	prof-merge lines >want.lines
	prof-encode -o want lines
	for seed in "${SEEDS[@]}"; do
		for threads in 1 2 5; do
			shuffle "$seed" <list | prof-encode -j "$threads" -f - | cmp want -
			shuffle "$seed" <list | prof-merge -j "$threads" -f - | cmp want.lines -
		done
	done
}

@test "property: LLVM reads a random profile as it was merged" {
	need_llvm 22
	local seed
	for seed in "${SEEDS[@]}"; do
		random_profile "$seed" | grep -v trace >in
		prof-encode -o out in
		prof-merge in | line_facts | awk 'NR == FNR { if ($2 == "func") known[$1, $3]; next } ($1, $3) in known' in - >want
		llvm_facts 22 out | diff want -
	done
}

@test "property: -e and -x with one pattern split a stream in two" {
	local seed
	for seed in "${SEEDS[@]}"; do
		random_profile "$seed" | grep -v '^-' >in
		prof-filter -e "^_Z|$((seed % 10))\$" in | cmp <(awk "\$1 ~ /^_Z|$((seed % 10))\$/" in) -
		prof-filter -x "^_Z|$((seed % 10))\$" in | cmp <(awk "\$1 !~ /^_Z|$((seed % 10))\$/" in) -
	done
}

@test "property: one grepped func line encodes with the header and record of its file" {
	need_llvm 22
	local case
	for case in "$INSTR"/{llvm-9/fe-values,llvm-14/entry-cov,llvm-17/ir,llvm-19/fe,llvm-20/loop-entries} \
		"$INSTR"/llvm-22/{fe,cs,entry-first,block-cov,temporal}; do
		prof-decode "$case.profdata" | grep $'^main\tfunc' | prof-encode -o out
		cmp <(bytes out 0 16) <(bytes "$case.profdata" 0 16)
		same "$(llvm_facts 22 out)" "$(text_facts "$case.proftext" | grep -E '^main (func|sites)')"
	done
}

@test "property: streams survive gawk" { survives gawk; }
@test "property: streams survive mawk" { survives mawk; }
