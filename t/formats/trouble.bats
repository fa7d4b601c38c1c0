#!/usr/bin/env bats
# The files on which llvm-profdata fails or quietly goes wrong: see data/trouble/README.md.

load ../helpers
load ../heap
load ../sample

APP='src/app/main.c;'
MIX='src/third_party/sum.c;mix'
TWO_HASHES="LLVM releases differ on the hash of 1 function, such as ${APP}op_mul"

# counters: narrow $output to the name and counters of each function.
counters() { output=$(grep $'\tfunc\t' <<<"$output" | cut -f 1,5-); }

# runs N: the counters of N sound runs under clang 22.
runs() {
	put 'main 1 1 0' 'work 1000 143 1 0' 'on_error 0' 'tp_sum 1144 143' "${APP}op_add 900" \
		"${APP}op_mul 100 100" "${APP}startup 5000 1" "$MIX 1144 572" |
		awk -v n="$1" '{ for (i = 2; i <= NF; i++) $i *= n } 1'
}

# has_runs N: $output holds just these.
has_runs() {
	counters
	prints_set "$(runs "$1")"
}

# salvages FILE: beside a sound run, before or after it, all its counters are found under their names.
salvages() {
	local threads
	for threads in 1 2; do
		loses "${1##*/}" '1 0 0 1' prof-merge -j "$threads" --damaged=salvage "$1" "$RUN"
		has_runs 2
		loses "${1##*/}" '1 0 0 1' prof-merge -j "$threads" --damaged=salvage "$RUN" "$1"
		has_runs 2
	done
}

# skips FILE: beside a sound run, nothing is taken from it.
skips() {
	loses "${1##*/}" '1 0 1 0' prof-merge --damaged=skip "$1" "$RUN"
	includes "work icall 0x09e174bb72cbcdef 0 900 ${APP}op_add"
	has_runs 1
}

# refuses_mix FILE PATTERN
refuses_mix() {
	refuses "$2" prof-encode -o out "$RUN" "$1"
	mentions "$RUN" "$1"
	refuses "$2" prof-encode -o out "$1" "$RUN"
	mentions "$RUN" "$1"
	[ ! -e out ]
}

@test "trouble: raw files of three compilers merge in one command" {
	warns "$TWO_HASHES" prof-encode -o out "$TROUBLE"/run-clang{17,22,23}.profraw
	ok prof-decode out
	includes "work icall 0x09e174bb72cbcdef 0 2700 ${APP}op_add"
	counters
	includes 'work 3000 429 3 0'
}

@test "trouble: static functions of clang 17 and 22 meet, and the one with another hash is named" {
	warns "$TWO_HASHES" prof-merge "$TROUBLE"/run-clang{17,22}.profdata
	counters
	includes "${APP}op_add 1800" "${APP}startup 10000 2" "$MIX 2288 1144" "${APP}op_mul 100 100"
	same "$(wc -l <<<"$output") $(grep -c op_mul <<<"$output")" '9 2'
	refuses "$TWO_HASHES*" prof-encode --strict -o out "$TROUBLE"/run-clang{22,17}.profdata
}

@test "trouble: a profile of clang 22 is rewritten for older ones, in their spelling" {
	need_llvm 16
	need_llvm 19
	local release
	for release in 16 17 19; do
		exits 0 prof-encode --llvm "$release" -o "for$release" "$TROUBLE/run-clang22.profdata"
	done
	same "$(version_of for17)" "$(version_of "$TROUBLE/run-clang17.profdata")"
	same "$(grep -a -o 'src/[a-z_/]*\.c[:;]' for17 | sort)" "$(put src/app/main.c:{,,} src/third_party/sum.c:)"
	same "$(llvm_facts 16 for16 | grep ' func ' | cut -d ' ' -f 1,4-)" "$(runs 1 | tr ';' : | sort)"
	same "$(llvm_facts 19 for19 | grep ' func ' | cut -d ' ' -f 1,4-)" "$(runs 1 | sort)"
}

@test "trouble: an empty file is named and counted, and an empty result is flagged" {
	loses 'killed-empty.profraw: empty' '1 1 0 0' prof-merge "$TROUBLE/killed-empty.profraw" "$RUN"
	has_runs 1
	exits 1 prof-encode -o out "$TROUBLE/killed-empty.profraw"
	mentions killed-empty.profraw --allow-empty
	[ ! -e out ]
}

@test "trouble: a file cut in its counters is truncated, and has four complete functions" {
	local file=$TROUBLE/cut-in-counters.profraw
	# The names end at 912; the size of the value data is not in the header.
	refuses "$file: offset *: truncated*736 bytes found*912 expected; *" prof-merge "$file"
	loses truncated '0 0 0 1' prof-merge --damaged=salvage "$file"
	counters
	prints_set "$(md5 on_error) 0" "$(md5 "${APP}op_add") 900" "$(md5 "${APP}op_mul") 100 100" \
		"$(md5 work) 1000 143 1 0"
	loses truncated '1 0 0 1' prof-merge --damaged=salvage "$file" "$RUN"
	counters
	prints_set "$(runs 2 | grep -E 'on_error|op_|work')" "$(runs 1 | grep -v -E 'on_error|op_|work')"
}

@test "trouble: a file cut in its names gives every counter, with a sibling's names" {
	refuses '*truncated*848 bytes found*912 expected; *' prof-merge "$TROUBLE/cut-in-names.profraw"
	salvages "$TROUBLE/cut-in-names.profraw"
}

@test "trouble: so does one of clang 17, whose hashes are those of the old spelling" {
	local sibling want
	head -c $(($(le "$TROUBLE/run-clang17.profraw" 16 8) + 88 + 8 * 48 + 17 * 8 + 40)) "$TROUBLE/run-clang17.profraw" >short
	for sibling in "$TROUBLE"/run-clang17.prof{raw,data}; do
		want=$(runs 2 | grep -v op_mul)
		loses 'truncated in the names' '1 0 0 1' prof-merge -j 1 --damaged=salvage short "$sibling"
		same "$(prof-merge -j 1 --damaged=salvage "$sibling" short 2>/dev/null)" "$output"
		counters
		same "$(grep -c op_mul <<<"$output")" 1
		output=$(grep -v op_mul <<<"$output")
		prints_set "$want"
	done
}

@test "trouble: a cut file of clang 17 finds its names in a run of clang 22" {
	head -c 680 "$TROUBLE/run-clang17.profraw" >short
	exits 0 prof-merge -j 1 --damaged=salvage short "$RUN"
	same "$(prof-merge -j 1 --damaged=salvage "$RUN" short 2>/dev/null)" "$output"
	counters
	includes "${APP}op_add 1800" "${APP}startup 10000 2" "$MIX 2288 1144" 'work 2000 286 2 0'
}

@test "trouble: a file cut in its values gives nothing, or all 17 counters" {
	refuses '*truncated*992 bytes found*1016 expected; *' prof-merge "$TROUBLE/cut-in-values.profraw"
	skips "$TROUBLE/cut-in-values.profraw"
	loses truncated '0 0 0 1' prof-merge --damaged=salvage "$TROUBLE/cut-in-values.profraw"
	has_runs 1
	salvages "$TROUBLE/cut-in-values.profraw"
}

@test "trouble: a file that ends in zeros gives every counter, with a sibling's names" {
	refuses '*zero-tail.profraw: offset 808: *' prof-merge "$TROUBLE/zero-tail.profraw"
	salvages "$TROUBLE/zero-tail.profraw"
}

@test "trouble: names that claim to inflate to 2^46 bytes" {
	refuses "*name-length-zlib.profraw: offset 808: *$((1 << 46))*" prof-merge "$TROUBLE/name-length-zlib.profraw"
	skips "$TROUBLE/name-length-zlib.profraw"
	salvages "$TROUBLE/name-length-zlib.profraw"
}

@test "trouble: names that claim 2^33 plain bytes" {
	refuses '*name-length-plain.profraw: offset 8??: *names*' prof-merge "$TROUBLE/name-length-plain.profraw"
	skips "$TROUBLE/name-length-plain.profraw"
	salvages "$TROUBLE/name-length-plain.profraw"
}

@test "trouble: a wild counter is named, and salvage drops just its record" {
	refuses '*: offset 672: counter 1 of on_error is 9167741146841241208*' prof-merge "$TROUBLE/wild-counter.profraw"
	loses on_error '0 0 0 1' prof-merge --damaged=salvage "$TROUBLE/wild-counter.profraw"
	includes "work icall 0x09e174bb72cbcdef 0 900 ${APP}op_add"
	counters
	prints_set "$(runs 1 | grep -v on_error)"
}

@test "trouble: continuous mode gives all counters, and a note on the values" {
	warns 'value data is absent' prof-merge "$TROUBLE/continuous-killed.profraw"
	counters
	prints_set "$(runs 1 | grep -v ^main)" 'main 1 1 1'
}

@test "trouble: so does the buffer interface" {
	warns 'value data is absent' prof-merge "$TROUBLE/buffer-api.profraw"
	counters
	prints_set 'buf.c;twice 50' 'main 50 1'
}

@test "trouble: front end with IR is refused, and each file's kind is told" {
	refuses_mix "$TROUBLE/front-end.profraw" '*'
	stderr=${stderr//"$TROUBLE/front-end.profraw"/FILE}
	mentions front IR
}

@test "trouble: single bytes with counts are refused" {
	refuses_mix "$TROUBLE/single-byte.profraw" '*coverage*'
}

@test "trouble: two shapes of a function give one result in either order, and one message" {
	warns 'f (hash*different numbers of counters' prof-encode -o one "$TROUBLE"/{two,three}-counters.proftext
	warns 'f (hash*different numbers of counters' prof-encode -o other "$TROUBLE"/{three,two}-counters.proftext
	cmp one other
	ok prof-decode one
	counters
	prints 'f 10 20'
	refuses '*' prof-encode --strict -o out "$TROUBLE"/{two,three}-counters.proftext
	[ ! -e out ]
}

@test "trouble: names that begin with a dollar sign survive both kinds of text" {
	local file=$TROUBLE/dollar-names.profdata
	prof-decode "$file" | prof-encode | cmp - "$file"
	prof-encode --format proftext "$file" 2>/dev/null | prof-encode --llvm 22 | cmp - "$file"
}

@test "trouble: the heap profile of LLVM 19 is written for LLVM 22" {
	need_llvm 22
	ok prof-encode --llvm 22 -o out "$HEAP/trouble/memprof-llvm19.profdata"
	same "$(shown out | four_fields | awk '$3 == "alloc" { print $5, $6 }' | sort)" \
		"$(put 'AllocCount=1 TotalSize=128' 'AllocCount=10 TotalSize=640')"
}

@test "trouble: heap records survive merging, filtering and text" {
	need_llvm 22
	local file=$HEAP/trouble/memprof-llvm22.profdata
	shown "$file" >want
	same "$(grep -c ' alloc ' want)" 2
	prof-merge "$file" | prof-filter -x absent | prof-encode --format yaml | prof-encode -o out
	shown out | diff want -
}

@test "trouble: a symbol list and the partial flag survive text, and --deep reaches every copy" {
	need_llvm 22
	prof-decode "$VENDOR" | prof-encode | cmp - "$VENDOR"
	prof-filter --deep -x '^vendor_log$' "$VENDOR" | prof-encode -o out
	same "$(listing 22 out | sort)" "$(put 'hot:9000:600' ' 1: 9000' 'main:3000:1' ' 1: 10' ' 2: 900 hot:600' | sort)"
}

@test "trouble: a compact sample profile has three hashed functions, and gets a current encoding" {
	need_llvm 22
	ok prof-encode -o out "$SAMPLE/trouble/sample-compact.afdo"
	same "$(encoding_of out)" extbinary
	listing 22 out | listing_facts - | awk '$3 == "sample" && $4 == "." { print $2, $6, $7 }' >got
	put "$(md5 hot) 9000 600" "$(md5 main) 5000 1" "$(md5 vendor_log) 700 300" | sort | diff - got
}
