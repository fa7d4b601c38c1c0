#!/usr/bin/env bats
# Programs other than linked ELF ones: Mach-O, PE/COFF, WebAssembly, objects and archives.

load ../helpers

COVER=(-fprofile-instr-generate -fcoverage-mapping)
BY_SECTIONS=(-mllvm -profile-correlate=binary)
BY_DWARF=(-g -mllvm -profile-correlate=debug-info)

write_sources() {
	put 'int a_rather_long_name(int n) { return n > 2 ? n : 0; }' 'int tiny(int n) { return n + 1; }' >part.c
	put 'int a_rather_long_name(int), tiny(int);' 'int start(void)' '{' '	int sum = 0;' \
		'	for (int i = 0; i < 5; i++)' '		sum += a_rather_long_name(i);' '	return tiny(sum) != 8;' '}' >start.c
	put 'int start(void);' 'int main(void) { return start(); }' >main.c
	# The Windows runtime puts a zero byte at each end of these sections.
	cat >runtime.c <<-'END'
		int __llvm_profile_runtime;
		#ifdef _WIN32
		#define MARK(name, place) __attribute__((section(place), used)) char name = 0;
		const MARK(a, ".lprfn$A") const MARK(b, ".lprfn$Z") MARK(c, ".lprfc$A") MARK(d, ".lprfc$Z")
		#endif
	END
}

# compile TARGET FLAG...: leaves part.o, start.o and runtime.o. Given one file, clang starts no other process.
compile() {
	local runtime=$BATS_FILE_TMPDIR/$1.o
	llvm 22 clang -c --target="$1" "${@:2}" part.c
	llvm 22 clang -c --target="$1" "${@:2}" start.c
	[ -e "$runtime" ] || llvm 22 clang -c --target="$1" -o "$runtime" runtime.c
	cp "$runtime" runtime.o
}

# macho ARCH OUTPUT LINKER-FLAG...; pe OUTPUT LINKER-FLAG...; wasm OUTPUT LINKER-FLAG...
macho() {
	llvm 22 lld -flavor darwin -arch "$1" -platform_version macos 13.0 13.0 -e _start -o "${@:2}" {part,start,runtime}.o
}
pe() { llvm 22 lld -flavor link -entry:start -subsystem:console -nodefaultlib -safeseh:no -opt:noref -out:"$1" "${@:2}" {part,start,runtime}.o; }
wasm() { llvm 22 lld -flavor wasm --no-entry --export=start -o "$@" {part,start,runtime}.o; }

# native NAME FLAG...: run the same code here, leaving NAME.profraw without a build id.
native() {
	llvm 22 clang -Wl,--build-id=none -o "$@" part.c start.c main.o
	LLVM_PROFILE_FILE=$1.profraw "./$1"
}

setup_file() {
	find_llvm 22 clang || return 0
	cd "$BATS_FILE_TMPDIR" || return
	write_sources
	llvm 22 clang -c main.c
	native run "${COVER[@]}"
	llvm 22 llvm-profdata merge -o run.profdata run.profraw
	put 'a_rather_long_name:2:1' ' 1: 2' 'tiny:2:1' ' 1: 2' | prof-encode --md5 -o hashed
}

# sources: copy them here, with the profiles.
sources() {
	need_llvm 22 clang lld llvm-cov llvm-ar llvm-lipo dsymutil
	cp "$BATS_FILE_TMPDIR"/{*.c,main.o,run.prof*,hashed} .
}

# names ARGUMENT...: the programs turn the hashes of part.c's functions into names.
names() {
	ok prof-decode "$@" hashed
	same "$(cut -f 1 <<<"$output" | sort -u)" "$(put a_rather_long_name tiny)"
}

# covers PROGRAM [ARCH]: as llvm-cov says.
covers() {
	llvm 22 llvm-cov export -format=lcov -instr-profile=run.profdata ${2:+"-arch=$2"} "$1" >want
	grep -q -x FNDA:5,a_rather_long_name want
	ok prof-cover --format=lcov -b "$1" ${2:+"--arch=$2"} run.profraw
	same "$output" "$(<want)"
}

# correlates PROGRAM: it gives bare.profraw the functions that LLVM finds with the native one.
correlates() {
	ok prof-decode -b "$1" bare.profraw
	same "$(line_facts <<<"$output")" "$(text_facts want)"
}

reads() {
	names -b "$1" ${2:+"--arch=$2"}
	covers "$@"
}

@test "containers: Mach-O objects, programs, libraries and dSYM files" {
	sources
	compile i386-apple-macos10.13 "${COVER[@]}"
	reads part.o
	compile arm64-apple-macos13 -g "${COVER[@]}"
	reads part.o
	macho arm64 program
	reads program
	macho arm64 library -dylib
	reads library
	llvm 22 dsymutil --flat program
	names -b program.dwarf
	refuses 'program: it has no code for x86_64, only for arm64' prof-decode -b program --arch=x86_64 hashed
}

@test "containers: --arch chooses in a universal file, before or after -b" {
	local form
	sources
	compile arm64-apple-macos13 "${COVER[@]}"
	cp part.o arm64.o
	compile arm64e-apple-macos13 "${COVER[@]}" -fcoverage-compilation-dir=/other
	cp part.o arm64e.o
	llvm 22 clang -c --target=x86_64h-apple-macos13 runtime.c
	for form in '' -fat64; do
		llvm 22 llvm-lipo -create $form arm64.o arm64e.o runtime.o -output fat
		reads fat arm64
		reads fat arm64e
		names --arch arm64 -b fat
		notes 'fat names nothing' prof-decode -b fat --arch x86_64h hashed
		refuses 'fat: a universal file, for x86_64h, arm64 and arm64e; choose one with --arch' prof-decode -b fat hashed
		refuses 'fat: it has no code for x86_64, only for x86_64h, arm64 and arm64e' prof-decode -b fat --arch x86_64 hashed
	done
	refuses '*fat: a universal file, for x86_64h, arm64 and arm64e' prof-data merge --binary-file=fat -o out hashed
	llvm 22 llvm-lipo -create arm64.o -output single
	names -b single
}

@test "containers: COFF objects, PE programs and DLLs" {
	local target
	sources
	for target in i686-pc-windows-msvc aarch64-w64-windows-gnu; do
		compile $target "${COVER[@]}"
		reads part.o
		pe program -debug:symtab
		reads program
		pe library -dll -noentry -export:tiny -export:a_rather_long_name
		reads library
	done
	compile x86_64-w64-windows-gnu -gdwarf
	pe program -debug:dwarf,nosymtab
	names -b program
}

@test "containers: objects with more sections than 16 bits can count" {
	local target
	sources
	seq 66000 | sed 's/.*/__asm__(".section s&");/' >>part.c
	for target in x86_64-pc-windows-msvc x86_64-linux-gnu; do
		llvm 22 clang -c --target=$target "${COVER[@]}" part.c
		reads part.o
	done
}

@test "containers: WebAssembly objects and programs" {
	sources
	compile wasm32-wasip1 "${COVER[@]}" -matomics -mbulk-memory
	names -b part.o
	wasm program
	reads program
	ok prof-cover -b part.o --type=func run.profraw
	same "$(cut -f 5,6 <<<"$output")" "$(printf '5\ta_rather_long_name\n1\ttiny')"
	wasm threaded --shared-memory --import-memory
	reads threaded
	compile wasm64-wasip1 "${COVER[@]}"
	wasm program -mwasm64
	reads program
}

@test "containers: static libraries, and objects linked with -r" {
	local form
	sources
	for form in gnu:x86_64-linux-gnu darwin:arm64-apple-macos13 coff:x86_64-pc-windows-msvc; do
		compile "${form#*:}" "${COVER[@]}"
		mv part.o a-member-with-a-long-name.o
		llvm 22 llvm-ar --format="${form%:*}" rc "${form%:*}.a" start.o a-member-with-a-long-name.o
		reads "${form%:*}.a"
	done
	compile x86_64-linux-gnu "${COVER[@]}"
	llvm 22 lld -flavor gnu -r -o both.o start.o part.o
	reads both.o
	llvm 22 llvm-ar rcT thin.a part.o
	refuses 'thin.a: a thin archive holds no code; *' prof-decode -b thin.a hashed
	llvm 22 clang -c -flto -o a-member-with-a-long-name.o part.c
	llvm 22 llvm-ar rc lto.a start.o a-member-with-a-long-name.o
	refuses 'lto.a(a-member-with-a-long-name.o): LLVM bitcode, *' prof-decode -b lto.a hashed
}

@test "containers: correlation, though the runs lack the program's id" {
	local bytes=(-fprofile-instr-generate -mllvm -enable-single-byte-coverage)
	sources
	native bare "${bytes[@]}" "${BY_SECTIONS[@]}"
	llvm 22 llvm-profdata merge --binary-file=bare --text -o want bare.profraw
	compile x86_64-pc-windows-msvc "${bytes[@]}" "${BY_SECTIONS[@]}"
	pe program -build-id
	correlates program
	compile arm64-apple-macos13 "${bytes[@]}" "${BY_SECTIONS[@]}"
	macho arm64 program -fixup_chains
	correlates program
	compile arm64-apple-macos13 "${bytes[@]}" "${BY_DWARF[@]}"
	macho arm64 program
	llvm 22 dsymutil --flat program
	correlates program.dwarf
	put 'int main(void) { return 0; }' >lone.c
	llvm 22 clang -c "${bytes[@]}" "${BY_SECTIONS[@]}" lone.c
	llvm 22 clang -Wl,--build-id=none "${bytes[@]}" -o lone lone.o
	LLVM_PROFILE_FILE=lone.profraw ./lone
	refuses 'lone.o: its counters have no addresses, *' prof-decode -b lone.o lone.profraw
	ok prof-decode -b lone.o -b lone lone.profraw
	functions_are main
}

@test "containers: a dSYM bundle stands for its file" {
	local dwarf=p.dSYM/Contents/Resources/DWARF
	cp -R "$DATA/macho/p.dSYM" "$DATA/macho/run.profraw" .
	chmod -R u+w p.dSYM
	touch $dwarf/.DS_Store
	ok prof-decode -b p.dSYM/ run.profraw
	same "$(line_facts <<<"$output")" "$(text_facts "$DATA/macho/expected.proftext")"
	ok prof-data merge --text --debug-info=p.dSYM -o got run.profraw
	same "$(<got)" "$(<"$DATA/macho/expected.proftext")"
	ok prof-data show --debug-info=p.dSYM
	same "$output" 'Found 2 functions'
	cp $dwarf/p $dwarf/q
	refuses "$dwarf: several files; name one of them" prof-decode -b p.dSYM run.profraw
	rm $dwarf/[pq]
	refuses "$dwarf: no file of debug information" prof-decode -b p.dSYM run.profraw
	refuses '.: Is a directory, and not a .dSYM bundle' prof-decode -b . run.profraw
}

@test "containers: correlation with a universal dSYM bundle" {
	local arch flags=(-fprofile-instr-generate "${BY_DWARF[@]}")
	sources
	native bare "${flags[@]}"
	llvm 22 llvm-profdata merge --debug-info=bare --text -o want bare.profraw
	for arch in arm64 x86_64; do
		mkdir $arch
		compile $arch-apple-macos13 "${flags[@]}"
		mv {part,start,runtime}.o $arch
		(cd $arch && macho $arch program && llvm 22 dsymutil --flat program)
	done
	mkdir -p fat.dSYM/Contents/Resources/DWARF
	llvm 22 llvm-lipo -create {arm64,x86_64}/program.dwarf -output fat.dSYM/Contents/Resources/DWARF/fat
	for arch in arm64 x86_64; do
		ok prof-decode -b fat.dSYM --arch $arch bare.profraw
		same "$(line_facts <<<"$output")" "$(text_facts want)"
	done
	refuses '*/fat: a universal file, *; choose one with --arch' prof-decode -b fat.dSYM bare.profraw
}

@test "containers: build ids" {
	local id
	sources
	compile arm64-apple-macos13 "${COVER[@]}"
	macho arm64 program
	notes 'program writes no build id in its runs' prof-merge -b program --other-builds=fail run.profraw
	functions_are a_rather_long_name start tiny
	compile x86_64-pc-windows-msvc "${COVER[@]}"
	pe program -debug:symtab
	notes 'link it with lld-link /build-id' prof-merge -b program --other-builds=fail run.profraw
	pe program -debug:symtab -build-id
	ok prof-merge -b program --other-builds=fail run.profraw
	id=$(od -A n -v -t x1 program | tr -d ' \n' | sed 's/.*52534453\(.\{32\}\).*/\1/')
	refuses "*, but program has build id $id" prof-decode -b program "$INSTR/llvm-22/corr-binary.profraw"
	compile wasm32-wasip1 "${COVER[@]}"
	wasm program --build-id=0x1234abcd
	refuses '*, but program has build id 1234abcd' prof-decode -b program "$INSTR/llvm-22/corr-binary.profraw"
}

@test "containers: cut short, in place of a profile, or given for a heap profile" {
	local target
	sources
	for target in arm64-apple-macos13 x86_64-pc-windows-msvc wasm32-wasip1; do
		llvm 22 clang -c -g --target=$target "${COVER[@]}" part.c
		head -c 150 part.o >short
		refuses 'short: offset *: truncated*' prof-decode -b short /dev/null
		refuses 'part.o: a program, not a profile' prof-decode part.o
		refuses 'part.o: a raw heap profile needs an ELF program' prof-decode -b part.o "$DATA/memprof/llvm-16/basic.memprofraw"
	done
	refuses 'part.c: not a program or library in ELF, Mach-O, PE or WebAssembly' prof-decode -b part.c /dev/null
}
