#!/usr/bin/env bats
# Heap contexts and their classes: prof-top --contexts, prof-filter --class, prof-diff --by class.

load ../helpers

# Blocks, bytes, total lifetime and total density.
COLD='1 10 300000 0' WARM='1 10 1 100' HOT='1 10 1 900000'

# alloc STACK FIELDS [NAME [TRAITS]]
alloc() { echo "${3:-_Z1fv} alloc $1 ${4:-memprof=3} $2" | tr ' ' '\t'; }

column() { grep -v '^#' | cut -f "$1"; }

# hints PROFILE CLANG-ARGUMENT...: the classes that clang gives the allocation in f.
hints() {
	put 'char *f() {' 'return new char[10]; }' 'int main() {' 'char *p = f();' 'return p == f(); }' >f.cpp
	prof-encode --llvm 22 -o hints.profdata "$1"
	llvm 22 clang --driver-mode=g++ -O1 -fno-inline -gmlt -fdebug-info-for-profiling -fmemory-profile-use=hints.profdata \
		-mllvm -memprof-use-hot-hints "${@:2}" -S -emit-llvm -o - f.cpp |
		grep -o -E '("memprof"=|!)"(notcold|cold|hot)"' | sed 's/.*"\([a-z]*\)"$/\1/' | sort -u
}

@test "contexts: a row has sums and means, and the summary the cold bytes" {
	{
		alloc main:1/11,.:1/8 '4 300 1000000 8'
		alloc main:2/13,.:1/8 '2 100 3000 500'
	} >in
	ok prof-top --contexts in
	same "$output" "$(put '# 2 contexts, 400 bytes in 6 blocks; 300 cold bytes (75.00%) in 1' \
		$'# bytes\tblocks\tlifetime\tdensity\tclass\tframes' \
		$'300\t4\t250.000\t0.020\tcold\t_Z1fv:1/8 <- main:1/11' \
		$'100\t2\t1.500\t2.500\tnotcold\t_Z1fv:1/8 <- main:2/13')"
	same "$(prof-top --contexts -n 1 --frames 1 in | column 6)" _Z1fv:1/8
}

@test "contexts: the records of one stack have the class that clang gives them" {
	local pair class
	need_llvm 22 clang
	for pair in "$COLD,$COLD" "$COLD,$WARM" "$WARM,$COLD" "$HOT,$WARM" "$HOT,$HOT" \
		"1 11 300000 0,$WARM" "$COLD,1 11 1 900000" "$COLD,1 10 199999 0"; do
		{
			alloc main:1/11,.:1/8 "${pair%,*}"
			alloc main:1/11,.:1/8 "${pair#*,}"
		} >in
		class=$(hints in)
		same "$(prof-top --contexts in | column 5)" "$class"
		same "$(prof-filter --class "$class" in | wc -l)" 2
	done
}

@test "contexts: the thresholds are those of clang's options" {
	local row name flag value lifetime density class
	need_llvm 22 clang
	for row in 'cold-lifetime ave-lifetime-cold 5 5000 4 cold' 'cold-lifetime ave-lifetime-cold 5 4999 4 notcold' \
		'cold-density lifetime-access-density-cold 0.3 200000 29 cold' \
		'cold-density lifetime-access-density-cold 0.3 200000 30 notcold' \
		'hot-density min-ave-lifetime-access-density-hot 7 1 701 hot' \
		'hot-density min-ave-lifetime-access-density-hot 7 1 700 notcold'; do
		read -r name flag value lifetime density class <<<"$row"
		alloc main:1/11,.:1/8 "1 10 $lifetime $density" >in
		same "$(hints in -mllvm "-memprof-$flag-threshold=$value")" "$class"
		same "$(prof-top --contexts "--$name" "$value" in | column 5)" "$class"
		same "$(prof-top "--$name" "$value" in | column 5)" "$class"
		same "$(prof-filter --class "$class" "--$name" "$value" in)" "$(<in)"
	done
}

@test "contexts: one that is filed under each inlined function counts once" {
	{
		alloc main:1/1,outer:1/1,inner:2/2i "$COLD" outer memprof=3,only
		alloc main:1/1,outer:1/1,.:2/2i "$COLD" inner memprof=3,only
	} >in
	same "$(prof-top --contexts in | column 1,2)" $'10\t1'
	same "$(head -n 1 in | prof-top --contexts | column 1,2)" $'10\t1'
	same "$(prof-filter --class cold in)" "$(<in)"
}

@test "contexts: frames in the standard library are passed over, unless there are no others" {
	# shellcheck disable=SC2016 # rustc's escapes
	local name hash=17h0123456789abcdefE vec='_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$'
	for name in _Znwm _ZnamSt11align_val_t _ZNSt6vectorIiSaIiEE9push_backEOi _ZNKSt3__16vectorIiE4sizeEv \
		_ZNSaIcE8allocateEm _ZSt11make_uniqueI3BoxEvv _ZN9__gnu_cxx13new_allocatorIcE8allocateEmPKv \
		_ZZNSt6thread5startEvENKUlvE_clEv malloc __rust_alloc "_ZN5alloc7raw_vec11finish_grow$hash" \
		"_ZN63${vec}core..clone..Clone\$GT\$5clone$hash" _RNvNtCs1a_5alloc7raw_vec11finish_grow \
		_RINvMs2_NtCs1a_5alloc7raw_vecINtB6_6RawVecpE4growCs2b_3appE; do
		same "$(alloc main:1,.:2 "$COLD" "$name" | prof-top --contexts | column 6)" main:1
		same "$(alloc .:2 "$COLD" "$name" | prof-top --contexts | column 6)" "$name:2"
	done
	for name in _Z4fillRSt6vectorIiSaIiEE _ZN4core4initEv _ZN3BoxnwEm _ZN4stdx1fEv "_ZN3app4main$hash" \
		"_ZN54${vec}app..Grow\$GT\$4grow$hash" _RNvCs2b_3app4main _ZN99 _RN; do
		same "$(alloc main:1,.:2 "$COLD" "$name" | prof-top --contexts | column 6)" "$name:2 <- main:1"
	done
}

@test "contexts: -b and -C give the source lines and names of a real run" {
	need_llvm 22 clang llvm-symbolizer
	put '#include <vector>' 'std::vector<int> kept;' '__attribute__((noinline)) void fill(int n) {' \
		'kept.resize(n);' '}' 'int main() {' 'fill(250000);' '}' >v.cpp
	llvm 22 clang --driver-mode=g++ -O1 -gmlt -fdebug-info-for-profiling -fmemory-profile -fno-omit-frame-pointer \
		-fno-optimize-sibling-calls -Wl,--build-id -o v v.cpp
	MEMPROF_OPTIONS=log_path=dump ./v
	same "$(prof-top --contexts -n 1 --short-names -b v dump.* | column 1,2,6)" $'1000000\t1\tfill at v.cpp:4 <- main at v.cpp:7'
	[[ $(prof-top --contexts -n 1 -C -b v dump.* | column 6) == 'fill(int) at /'*'/v.cpp:4 <- main at /'* ]]
}

@test "class: other lines stay, and clang takes the result" {
	need_llvm 22 clang
	{
		alloc main:1/11,.:1/8 "$COLD"
		alloc main:2/13,.:1/8 "$WARM"
		printf 'main\tcallsite\t.:9/1\tmemprof=3\t-\n'
	} >in
	same "$(hints in)" "$(put cold notcold)"
	prof-filter --class cold in >kept 2>said
	same "$(<kept)" "$(sed -n 3p in && sed -n 1p in)"
	grep -q 'note: only cold contexts are left of 1 allocation site ' said
	same "$(hints kept)" cold
	same "$(prof-filter --class notcold --class cold --nonzero --type alloc in | sort)" "$(head -n 2 in)"
	exits 0 prof-filter --class cold -x . in
	prints
}

@test "by class: changed contexts are listed, and fail the gate" {
	{ alloc main:1,.:1 "$COLD" && alloc main:2,.:1 "$WARM" && alloc main:3,.:1 '1 7 300000 0' && alloc main:4,.:1 "$WARM"; } >a
	{ alloc main:1,.:1i "$WARM" && alloc main:2,.:1 "$WARM"; } >b
	prof-diff --by class a b >out 2>said
	same "$(<out)" "$(put $'similarity\t33.333%' $'cold\tnotcold\t10\t10\t_Z1fv:1 <- main:1' $'cold\t-\t7\t0\t_Z1fv:1 <- main:3')"
	grep -q 'note: left out 1 notcold context ' said
	exits 1 prof-diff --by class --min-similarity 34 a b
	exits 0 prof-diff --by class --min-similarity 33.333 a b
	same "$(prof-diff --by class --cold-lifetime 301 a b)" $'similarity\t100.000%'
}

@test "contexts: a profile without any, and options that do not apply, are refused" {
	printf 'f\tfunc\t0x1\tir\t5\n' >counts
	alloc .:1 "$COLD" >heap
	exits 1 prof-top --contexts counts
	mentions 'the input has no heap contexts'
	exits 1 prof-filter --class cold counts
	mentions 'the input has no heap contexts'
	exits 1 prof-diff --by class heap counts
	mentions 'the second profile has no heap contexts'
	exits 2 prof-top --contexts --callers f heap
	exits 2 prof-top --frames 1 heap
	exits 2 prof-top --cold-density -1 heap
	exits 2 prof-filter --cold-lifetime 1 heap
	exits 2 prof-diff --cold-lifetime 1 heap heap
	exits 2 prof-diff --by class --renames heap heap
}
