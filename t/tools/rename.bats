#!/usr/bin/env bats
# prof-rename.

load ../helpers
load ../sample

HEAP=$DATA/memprof/llvm-22

# named NAME...: a func line for each.
named() { printf '%s func 0x1 ir 1\n' "$@"; }

# becomes NAME EXPECTED OPTION...
becomes() {
	ok prof-rename "${@:3}" < <(named "$1")
	prints "$2 func $H1 ir 1"
}

# optimised RELEASE PROFILE SOURCE: the entry counts and call targets that clang takes from the profile.
optimised() {
	llvm "$1" clang -O2 -Werror "-fprofile-use=$2" -S -emit-llvm -o - "$3" |
		sed -n 's/.*"function_entry_count", i64 \([0-9]*\).*/entry \1/p; s/.*icmp eq ptr .*, @\(op_[a-z]*\).*/promoted \1/p' | sort
}

# moved RELEASE: profile a program in src/, and optimise it in lib/.
moved() {
	need_llvm "$1" clang
	cp -R "$DATA/src" .
	llvm "$1" clang -O2 -fprofile-generate -o app src/app/main.c src/third_party/sum.c
	LLVM_PROFILE_FILE=run.profraw ./app 1000 >/dev/null
	llvm "$1" llvm-profdata merge -o old.profdata run.profraw
	optimised "$1" old.profdata src/app/main.c >before
	grep -qx 'entry 900' before
	grep -qx 'promoted op_add' before
	mv src lib
	same "$(optimised "$1" old.profdata lib/app/main.c | grep -c 'entry 900\|promoted')" 0
	prof-rename --strict --prefix src/=lib/ old.profdata | prof-encode -o new.profdata
	same "$(optimised "$1" new.profdata lib/app/main.c)" "$(cat before)"
}

@test "rename clang 16: one prefix rule rescues a moved source tree" { moved 16; }
@test "rename clang 22: one prefix rule rescues a moved source tree" { moved 22; }

@test "rename: records and call targets change as sed changes LLVM's text" {
	ok prof-rename --prefix calls.c=moved/calls.c "$INSTR/llvm-22/temporal.profraw"
	same "$(line_facts <<<"$output")" \
		"$(sed 's|calls\.c;|moved/&|g' "$INSTR/llvm-22/temporal.proftext" | text_facts -)"
}

@test "rename: LLVM finds vtables under their new names" {
	need_llvm 22
	prof-rename -s s/6Square/4Tile/ "$INSTR/llvm-22/vtable.profraw" | prof-encode -o out
	ok llvm 22 llvm-profdata show --all-functions --ic-targets --show-vtables out
	[[ $output == *'_ZTV4Tile,'* && $output == *'_ZNK4Tile4areaEv,'* && $output != *Square* ]]
}

@test "rename: every place that holds a name in a counter profile" {
	put 'f func 0x1 ir,icall=1,vtable=1 1' 'f icall 0x1 0 2 f' 'f vtable 0x1 0 3 f' 'f memop 0x1 0 4 8' 'f bitmap 0x1 0x01' \
		'f uniform 0x1 - 1' 'f unibits 0x1 0x01' 'f vtname' '- trace - - 1 f h f' '- untraced - - 5' '- buildid 0xff' >in
	ok prof-rename -s 's/.*f.*/g/' in
	prints "g func $H1 ir,icall=1,vtable=1 1" "g icall $H1 0 2 g" "g vtable $H1 0 3 g" "g memop $H1 0 4 8" \
		"g bitmap $H1 0x01 -" "g uniform $H1 - 1" "g unibits $H1 0x01 -" 'g vtname - - -' '- trace - - 1 g h g' \
		'- untraced - - 5' '- buildid 0xff - -'
}

@test "rename: inlined frames, contexts and call targets of sample profiles" {
	local name
	for name in calc cs csprobe probe; do
		sed 's/gcd/euclid/g' "$S22/$name.proftext" | listing_facts - >want
		prof-rename --strict -s s/gcd/euclid/ "$S22/$name.extbinary.prof" | sample_facts - >got
		agree want got
	done
}

@test "rename: LLVM finds the new name in the symbol list" {
	need_llvm 22
	prof-rename --prefix vendor_=our_ "$VENDOR" | prof-encode -o out
	same "$(symbols_in out | sort | xargs)" 'hot main never_ran our_log'
}

@test "rename: heap frames, callees and data symbols, but not the files of accesses" {
	put 'f alloc f:1/2,h:2/3,.:3/4i - 1 2 3 4' 'h callsite f:1/1,.:2/2i - - f h' 'f access - - 7 f:12' 'f colddata' >in
	ok prof-rename --prefix f=g in
	prints 'g alloc g:1/2,h:2/3,.:3/4i - 1 2 3 4' 'h callsite g:1/1,.:2/2i - - g h' 'g access - - 7 f:12' 'g colddata - - -'
}

@test "rename clang 22: a renamed function keeps its cold allocation" {
	need_llvm 22 clang
	sed s/make_archive/make_storage/ "$COOKBOOK/basic.cpp" >new.cpp
	prof-rename --map <(put '_Z12make_archivev _Z12make_storagev') "$HEAP/basic.v4.profdata" | prof-encode -o new.profdata
	cold() {
		llvm 22 clang --driver-mode=g++ -O1 -gmlt -fdebug-info-for-profiling "-fmemory-profile-use=$1" -S -emit-llvm -o - new.cpp |
			grep -c '"memprof"="cold"'
	}
	same "$(cold "$HEAP/basic.v4.profdata")" 0
	same "$(cold new.profdata)" 1
}

@test "rename: --prefix is literal, applies once and only at the start" {
	named a.a.f aXf ba.f >in
	ok prof-rename --prefix a.=b= in
	functions_are b=a.f aXf ba.f
	becomes 'src/a.c;f' 'a.c;f' --prefix src/=
	becomes f lib_f --prefix =lib_
}

@test "rename: -s does what sed -E does" {
	local script
	put 'src/app/a.c;f' abab 'a|b' _ZN3foo17h0123456789abcdefE 'x]/y' >names
	# shellcheck disable=SC2016 # sed's
	for script in s/a/X/ s/a/X/g 's/^./X/g' 's/.$/X/' 's/b*/X/g' 's/(a)(b)/\2\1/g' 's/(a)|(b)/<\2>/g' 's/a/[&]/' 's/a/\&\\/' \
		's/17h[0-9a-f]{16}E$/E/' 's|src/|lib/|' 's/src\//lib\//' 's/^[^/]*\///' 's/[]/]+/X/' 's/[[:alpha:]/]+;/X/' 's/a/[/'; do
		ok prof-rename -s "$script" < <(sed 's/$/ func 0x1 ir 1/' names)
		same "$script $(cut -f 1 <<<"$output")" "$script $(sed -E "$script" names)"
	done
}

@test "rename: rules see the real name, and the result is escaped" {
	becomes 'My%20Code/a.c;f' 'a%2Cb%25/a.c;f' --prefix 'My Code=a,b%'
	becomes f %2E -s s/f/./
	becomes f % -s s/f//
}

@test "rename: rules act in the order given" {
	becomes a c --prefix a=b -s s/b/c/
	becomes "$(md5 a)" d --resolve <(put a) --prefix a=b --map <(put 'b d')
}

@test "rename: order is kept, and names that meet add up in the next merge" {
	put 'g func 0x1 ir 1' 'f func 0x1 ir 2' >in
	ok prof-rename --prefix g=f in
	prints "f func $H1 ir 1" "f func $H1 ir 2"
	ok prof-merge <<<"$output"
	prints "f func $H1 ir 3"
}

@test "rename: a map takes whole names, all at once" {
	put '# a swap' 'f g' '' $'  g\tf ' 'f g' 'a%20b c%2Cd' >map
	ok prof-rename --map map < <(named f g ff a%20b)
	same "$(cut -f 1 <<<"$output" | xargs)" 'g f ff c%2Cd'
}

@test "rename: in a map, a name and its hash are the same" {
	becomes "$(md5 f)" g --map <(put 'f g')
	becomes f g --map <(put "$(md5 f) g")
	becomes f "$H2" --map <(put 'f 0x2')
}

@test "rename: lists may have a byte order mark, CRLF and no last newline, or be standard input" {
	becomes "$(md5 f)" h --resolve <(printf '\357\273\277f\r\nx') --map <(printf '\357\273\277f h\r')
	named f >in
	ok prof-rename --map - in <<<'f g'
	functions_are g
}

@test "rename: a bad map is refused by line, and the output is left alone" {
	named f >in
	put old >out
	put 'f g' 'a b c' >map
	refuses 'map:2: expected two names*' prof-rename --map map -o out in
	put f,g >map
	refuses 'map:1: expected two names*' prof-rename --map map -o out in
	put 'f g' 'f h' >map
	refuses 'map:2: f gets another name on line 1' prof-rename --map map -o out in
	refuses '*absent*' prof-rename --resolve absent -o out in
	same "$(cat out)" old
}

@test "rename: --resolve gives an MD5 sample profile its names" {
	put fib gcd main mix next op_add op_fib op_gcd run unused >names
	listing_facts "$S22/calc.proftext" >want
	prof-rename --strict --resolve names "$S22/calc-md5.md5.prof" | sample_facts - >got
	agree want got
}

@test "rename: --resolve names a heap profile from nm" {
	local format
	need_llvm 22 llvm-nm
	for format in bsd posix just-symbols; do
		ok prof-rename --resolve <(llvm 22 llvm-nm --format=$format "$HEAP/basic.exe") "$HEAP/basic.v4.profdata"
		includes '_Z12make_archivev alloc main:1/13,.:1/10 memprof=4,v13 1 4096 201001 0'
		[[ $output != *0x* ]]
	done
}

@test "rename: --resolve reads the symbols of each platform" {
	resolves() { becomes "$(md5 "$1")" "${1// /%20}" --resolve <(put "$2"); }
	resolves malloc '                 U malloc@GLIBC_2.2.5'
	resolves f 'a.o:0000000000001000 T f@@V1'
	resolves f '0000000000001000 t f.llvm.123'
	resolves f 'f T 1000 2a'
	resolves _Z1fv '0000000100003f50 T __Z1fv'
	resolves '-[Shape area]' '0000000100003f50 t -[Shape area]'
	resolves '?f@@YAHXZ' '00000000 T ?f@@YAHXZ'
	resolves 'My Code/a.c;f' 'My%20Code/a.c;f'
	resolves 'My Code/a.c;f' 'My Code/a.c;f'
}

@test "rename: unknown targets and unlisted hashes stay" {
	put "f icall 0x1 0 5 $UNKNOWN 2" "f icall 0x1 0 4 $H2" >in
	ok prof-rename -s 's/^/x/' in
	prints "xf icall $H1 0 5 $UNKNOWN 2" "xf icall $H1 0 4 $H2"
}

@test "rename: a rule that matches nothing draws a warning" {
	named f >in
	warns 'x=y matched nothing' prof-rename --prefix f=g --prefix x=y in
	functions_are g
	warns 's/x/y/ matched nothing' prof-rename -s s/x/y/ in
	put 'f g' 'x y' >map
	warns 'map:2: x matched nothing' prof-rename --map map in
	warns 'map matched nothing' prof-rename --resolve map in
	exits 1 prof-rename --strict --prefix x=y -o out in
	[ ! -e out ]
}

@test "rename: the warning says when hashes hide the names" {
	warns 'matched nothing; *--resolve' prof-rename --prefix main=start "$HEAP/basic.v4.profdata"
}

@test "rename: wrong usage" {
	local script
	exits 2 prof-rename "$RUN"
	exits 2 prof-rename --prefix src "$RUN"
	for script in '' s a/b s/a/b s/a/b/i 's/(/b/' 's/[/b/' 's/[[:a/b/' 's/a/\1/' "s/a/b\\"; do
		exits 2 prof-rename -s "$script" "$RUN"
		same "$output" ''
	done
}

@test "rename: failure travels down the pipe" {
	exits 1 prof-rename --prefix src/=lib/ "$TROUBLE/cut-in-counters.profraw"
	ends_in_error
}

@test "rename: word boundaries see the whole name, where the C library lets them" {
	[[ $(ldd "$(command -v prof-rename)" 2>&1) == *libc.so.6* ]] || skip 'needs glibc'
	ok prof-rename -s 's/\<g/X/g' <<<"gg.g func $H1 ir 1"
	prints "Xg.X func $H1 ir 1"
}
