#!/usr/bin/env bats
# Which version prof-encode writes, and what --llvm N converts, drops or refuses.

load ../helpers

# writes VERSION ARGUMENT...
writes() {
	prof-encode -o out "${@:2}"
	same "${*:2}: v$(version_of out)" "${*:2}: v$1"
}

# reads_everything RELEASE: that release reads the counts of profiles from older and newer ones.
reads_everything() {
	need_llvm "$1"
	local case
	for case in "$INSTR"/{llvm-9/ir,llvm-13/m32,llvm-17/fe,llvm-22/cs,llvm-23/ir,llvm-23/fe,rust/cov}; do
		prof-encode --llvm "$1" -o out "$case.profraw"
		same "$(OLD_NAMES=1 llvm_facts "$1" out)" "$(OLD_NAMES=1 text_facts "$case.proftext")"
	done
}

@test "releases: an indexed profile keeps its version" {
	local pair
	for pair in 9/fe:5 11/fe:6 13/ir:7 15/fe:8 16/ir:9 17/ir:10 18/mcdc:11 19/fe:12 22/ir:13 23/ir:14; do
		writes "${pair#*:}" "$INSTR/llvm-${pair%:*}.profdata"
	done
}

@test "releases: front-end versions 1 to 4 become 5, with a warning" {
	local n
	for n in 1 2 3 4; do
		warns "hashes are those of version *, and this is version 5" prof-encode -o out "$INSTR/made/indexed$n.profdata"
		same "$(version_of out)" 5
	done
}

@test "releases: a raw profile gets a version that every compiler of its kind reads" {
	local pair
	for pair in llvm-9/ir:5 made/raw5-ir:5 llvm-13/ir:7 llvm-16/fe:7 llvm-17/ir:7 llvm-17/temporal:10 llvm-18/mcdc:11 \
		llvm-19/fe:12 llvm-22/ir:12 rust/cov:12 llvm-22/fe:13 llvm-23/fe:14; do
		writes "${pair#*:}" "$INSTR/${pair%:*}.profraw"
	done
	writes 12 <<<'f func 0x1 ir 1'
}

@test "releases: one hash that looks cut to 60 bits may be chance, and two are not" {
	put 'f func 0x0f671fd9c8bec034 fe,raw10 1' 'g func 0x0f671fd9c8bec034 fe,raw10 1' >in
	warns '--llvm 22' prof-encode -o out in
	same "$(version_of out)" 12
	writes 13 --llvm 22 in
	put 'h func 0x0e671fd9c8bec034 fe,raw10 1' >>in
	writes 13 in
	put 'i func 0x1e671fd9c8bec034 fe,raw10 1' >>in
	writes 12 --llvm 22 in
}

@test "releases: build ids that the default version cannot hold are dropped, naming --llvm" {
	notes --llvm prof-encode -o out "$INSTR/llvm-17/fe.profraw"
	ok prof-encode --llvm 17 -o out "$INSTR/llvm-17/fe.profraw"
	cmp out "$INSTR/llvm-17/fe.profdata"
}

@test "releases: --llvm picks the version of each release from 9 to 23" {
	local pair
	put 'f func 0x1 ir 1' >in
	for pair in 9:5 10:5 11:6 12:7 13:7 14:7 15:8 16:9 17:10 18:11 19:12 20:12 21:12 22:13 23:14; do
		writes "${pair#*:}" --llvm "${pair%:*}" in
	done
}

@test "releases: PROF_LLVM stands for --llvm, which overrides it" {
	PROF_LLVM=16 writes 9 "$RUN"
	PROF_LLVM=16 writes 11 --llvm 18 "$RUN"
	exits 2 env PROF_LLVM=new prof-encode -o out "$RUN"
	mentions new
}

@test "releases: llvm-profdata 16 reads what is written for it" { reads_everything 16; }
@test "releases: llvm-profdata 19 reads what is written for it" { reads_everything 19; }
@test "releases: llvm-profdata 22 reads what is written for it" { reads_everything 22; }

@test "releases: a front-end profile is never raised beyond its hash scheme" {
	writes 12 --llvm 22 "$INSTR/llvm-19/fe.profdata"
	writes 12 --llvm 23 "$INSTR/llvm-19/fe.profraw"
	writes 5 --llvm 22 "$INSTR/llvm-9/fe.profraw"
	writes 6 --llvm 22 "$INSTR/llvm-11/fe.profdata"
}

@test "releases: going down warns across hash schemes, and is quiet within one" {
	warns hash prof-encode --llvm 19 -o out "$INSTR/llvm-22/fe.profdata"
	same "$(version_of out)" 12
	ok prof-encode --llvm 16 -o out "$INSTR/llvm-19/fe.profdata"
	same "$(version_of out)" 9
}

@test "releases: static functions are file:f up to 17 and file;f after, as targets too" {
	need_llvm 22
	prof-encode --llvm 17 -o out "$TROUBLE/run-clang22.profdata"
	same "$(llvm_facts 22 out)" "$(llvm_facts 22 "$TROUBLE/run-clang22.profdata" | tr ';' :)"
	prof-encode --llvm 18 -o out "$TROUBLE/run-clang17.profdata"
	same "$(llvm_facts 22 out)" "$(llvm_facts 22 "$TROUBLE/run-clang17.profdata" | tr : ';')"
}

@test "releases: traces follow the spelling of static functions" {
	need_llvm 22
	prof-encode --llvm 17 -o out "$INSTR/llvm-22/temporal.profraw"
	same "$(llvm_facts 22 out)" "$(text_facts "$INSTR/llvm-22/temporal.proftext" | tr ';' : | sort)"
}

@test "releases: Objective-C selectors keep their colons" {
	put :ir '-[View setX:y:]' 1 1 5 'a.m:helper' 1 1 6 >in
	ok prof-decode in
	functions_are '-[View%20setX:y:]' 'a.m;helper'
}

@test "releases: vtable sites are dropped below 19" {
	warns vtable prof-encode --llvm 18 -o out "$INSTR/llvm-22/vtable.profraw"
	same "$(prof-decode out | line_facts)" "$(text_facts "$INSTR/llvm-22/vtable.proftext" | grep -v vtable)"
}

@test "releases: traces are dropped below 17" {
	warns trace prof-encode --llvm 16 -o out "$INSTR/llvm-22/temporal.profraw"
	same "$(flags_of out)" 0x01000000
	same "$(prof-decode out | line_facts)" "$(text_facts "$INSTR/llvm-22/temporal.proftext" | grep -v trace)"
}

@test "releases: build ids are dropped below 16" {
	notes 'build ids (1)' prof-encode --llvm 15 -o out "$RUN"
	same "$(prof-decode out | cut -f 2 | sort -u)" "$(put func icall memop)"
}

@test "releases: uniformity is dropped below 23" {
	warns uniform prof-encode --llvm 22 -o out "$INSTR/made/raw11-uniform.profraw"
	same "$(prof-decode out | cut -f 2 | sort -u)" "$(put buildid func)"
}

@test "releases: LLVM 18's bitmaps stay in version 11" {
	prof-encode --llvm 22 "$INSTR/llvm-18/mcdc.profraw" | cmp - "$INSTR/llvm-18/mcdc.profdata"
}

@test "releases: bitmaps are dropped for a release that would misread them" {
	warns bitmap prof-encode --llvm 18 -o out "$INSTR/llvm-19/mcdc.profraw"
	same "$(prof-decode out | line_facts)" "$(text_facts "$INSTR/llvm-19/mcdc.proftext" | grep -v bitmap)"
	warns bitmap prof-encode --llvm 17 -o out "$INSTR/llvm-18/mcdc.profraw"
	same "$(prof-decode out | line_facts)" "$(text_facts "$INSTR/llvm-18/mcdc.proftext" | grep -v bitmap)"
}

@test "releases: bitmaps of 23 are unpacked for 22" {
	need_llvm 22
	ok prof-encode --llvm 22 -o out "$INSTR/llvm-23/mcdc.profdata"
	same "$(llvm_facts 22 out)" "$(text_facts "$INSTR/llvm-23/mcdc.proftext")"
}

@test "releases: a flag that changes the counters is refused before the release that has it" {
	local trait since flags
	while read -r trait since flags; do
		put "f func 0x1 ir,$trait 1" >in
		refuses "*$trait*" prof-encode --llvm $((since - 1)) -o refused in
		[ ! -e refused ]
		ok prof-encode --llvm "$since" -o out in
		same "$(flags_of out)" "$flags"
	done <<-END
		entry 12 0x05000000
		byte 14 0x11000000
		loop 20 0x01800000
	END
}

@test "releases: --strict makes a loss an error" {
	exits 1 prof-encode --strict --llvm 18 -o out "$INSTR/llvm-22/vtable.profraw"
	mentions vtable
	[ ! -e out ]
}

@test "releases: a front-end run of raw version 5 does not tell its release, and a warning says so" {
	put 'f func 0x8f671fd9c8bec034 fe,raw5 1' >in
	warns 'clang 11 or 12*needs --llvm N or PROF_LLVM=N' prof-encode -o out in
	same "$(version_of out)" 5
	writes 7 --llvm 12 in
}
