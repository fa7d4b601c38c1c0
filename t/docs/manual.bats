#!/usr/bin/env bats
# The examples of the manual pages and the README run, and print what is shown.
# The recipes of the cookbook are in cookbook.bats.
# shellcheck disable=SC2154 # find_llvm sets $llvm_tool

load ../helpers

MAN=$TOP/share/man

# as_markdown PAGE: the displays of an mdoc page, as the console blocks of a Markdown one.
as_markdown() {
	sed -e "s/\\\\(aq/'/g" -e 's/\\(dq/"/g' -e 's/\\(ha/^/g' -e 's/\\(ti/~/g' \
		-e 's/\\&//g' -e 's/\\e/\\/g' "$1" | awk '
	/^\.Dl / { print "```console\n" substr($0, 5) "\n```" }
	/^\.Ed/ { print "```"; inside = 0 }
	inside { print (continued ? "> " : "") $0; continued = /[|\\]$/ }
	/^\.Bd -literal/ { print "```console"; inside = 1 }'
}

# extract: each console block with a command, as examples/N.sh and what it shows as examples/N.out.
extract() {
	mkdir -p examples
	awk -v prefix="examples/$1-" '
	/^```/ { close(script); close(shown); script = ""; inside = $0 == "```console"; next }
	inside && !script && /^\$ / {
		script = prefix (++n) ".sh"
		shown = prefix n ".out"
		printf "" >shown
	}
	script && /^[$>] / { print substr($0, 3) >script; next }
	script { print >shown }'
}

extract_all() {
	local page
	for page in "$MAN"/man*/*; do
		as_markdown "$page" | extract "${page##*/}"
	done
	extract README <"$TOP/README.md"
}

# prepare: inputs/, with every file that an example names and does not make.
prepare() {
	cp -R "$COOKBOOK" inputs
	chmod -R u+w inputs
	(
		cd inputs || exit
		ln -s "$TOP/share" share
		mkdir bare-runs heap-runs traced-runs monday tuesday web batch admin
		for directory in monday web admin; do cp runs/short.profraw "$directory"; done
		for directory in tuesday batch; do cp runs/long.profraw "$directory"; done
		cp runs/long.profraw typical.profraw
		cp runs/short.profraw rare.profraw
		mv idle.profraw startup.profraw
		gzip -c typical.profraw >run.profraw.gz
		prof-merge -o a.lines monday
		prof-merge -o b.lines tuesday
		cp -R runs fleet
		cp "$TROUBLE/cut-in-names.profraw" fleet/cut.profraw
		cat "$DATA/src/app/main.c" "$DATA/src/third_party/sum.c" >main.c
		cp "$INSTR/llvm-22/corr-debug.profraw" bare-runs
		cp "$INSTR/llvm-22/corr-debug.elf" app.debug
		cp "$INSTR"/llvm-22/temporal{,-b}.profraw traced-runs
		mv calc.afdo app.afdo
		cp "$DATA/sample/llvm-22/cs.extbinary.prof" contexts.afdo
		mv basic.exe app
		mv basic.memprof app.memprof
		for run in a b; do cp "$DATA/memprof/llvm-22/basic.memprofraw" "heap-runs/$run"; done
		cp "$DATA/memprof/llvm-16/basic.v0.profdata" old.memprof
	)
}

# with_mapping DIRECTORY: its app and runs become those of a build for coverage.
with_mapping() {
	rm -r "$1/app" "$1"/runs/*
	cp "$DATA/coverage/flow-22/program" "$1/app"
	cp "$DATA/coverage/flow-22/run.profraw" "$1/runs"
	put '--- /src/flow.c' '+++ /src/flow.c' '@@ -9,0 +10 @@' '+changed' >"$1/request.diff"
}

# on_path RELEASE TOOL...: under their plain names.
on_path() {
	local tool
	need_llvm "$@"
	mkdir -p path
	for tool in "${@:2}"; do
		find_llvm "$1" "$tool"
		printf '#!/bin/sh\nexec "%s" "$@"\n' "$llvm_tool" >"path/$tool"
		chmod +x "path/$tool"
	done
	PATH=$PWD/path:$PATH
}

squeezed() { awk '{ $1 = $1; print }' "$1"; }

# abridged GOT SHOWN: with lines cut short where those shown end in "...".
abridged() {
	awk 'NR == FNR { $1 = $1; if (/ \.\.\.$/) kept[FNR] = length($0) - 4; next }
		{ $1 = $1; print ((FNR in kept) ? substr($0, 1, kept[FNR]) " ..." : $0) }' "$2" "$1"
}

# try SCRIPT: in a fresh copy of the inputs, it prints what is shown, however that is aligned.
# Where nothing is shown it has no message, and prints or writes something. Only an example
# that shows a failure or a damaged file may fail, and must.
try() {
	local shown=${1%.sh}.out status=0
	rm -rf work
	cp -RP inputs work
	! grep -q LLVM_PROFILE_FILE "$1" || rm -r work/runs
	! grep -q 'prof-cover -b app' "$1" || with_mapping work
	if [ -s "$shown" ]; then
		(cd work && bash -eu -o pipefail "../$1") </dev/null >got 2>&1 || status=$?
		same "$(abridged got "$shown")" "$(squeezed "$shown")" || return
		! grep -q -E 'tool failed:| damaged$' "$shown" || status=$((status != 1))
		return "$status"
	fi
	(cd work && bash -eu -o pipefail "../$1") </dev/null >got 2>messages || status=$?
	same "$status $(cat messages)" '0 ' || return
	[ -s got ] || ! diff -r -x share inputs work >/dev/null || fail 'it did nothing'
}

# needs_of SCRIPT: the kind of other program that it takes.
needs_of() {
	case $(<"$1") in
	*clang\ -*) echo compiler ;;
	*heap-runs*) echo symbolizer ;;
	*nm\ app* | *c++filt* | *flamegraph.pl*) echo binutils ;;
	*) echo nothing ;;
	esac
}

# try_those NEED
try_those() {
	local script count=0 failed=0
	extract_all
	prepare
	for script in examples/*.sh; do
		[ "$(needs_of "$script")" = "$1" ] || continue
		count=$((count + 1))
		try "$script" || { put "failed: $script" "$(cat "$script")" && failed=$((failed + 1)); }
	done
	[ "$count" -gt 0 ] && same "$failed" 0
}

@test "manual: the examples that need no other program" { untraced try_those nothing; }

@test "manual: the examples with clang" {
	on_path 22 clang ld.lld
	untraced try_those compiler
}

@test "manual: the examples with raw heap profiles" {
	on_path 22 llvm-symbolizer
	untraced try_those symbolizer
}

@test "manual: the examples with nm and c++filt" {
	need nm c++filt
	mkdir path
	ln -s "$(command -v cat)" path/flamegraph.pl
	PATH=$PWD/path:$PATH untraced try_those binutils
}

@test "manual: the guide to heap profiles runs from top to bottom" {
	on_path 22 clang++ llvm-symbolizer
	mkdir inputs
	cp "$COOKBOOK/basic.cpp" inputs
	awk 'BEGIN { print "```console" }
		/^```/ { kind = $0; next }
		kind == "```sh" { print "$ " $0 }
		kind == "```console"' "$TOP/share/doc/heap.md" | extract heap
	try examples/heap-1.sh
}

@test "manual: no command escapes the extraction" {
	untraced extract_all
	same "$(cat examples/*.sh | grep -v -c '^ ')" \
		"$(cat "$MAN"/man*/* "$TOP/README.md" | grep -c -E '^(\.Dl )?\$ ')"
}

@test "manual: every tool has a page with an example, and a place in the tour and the README" {
	local source tool
	untraced extract_all
	for source in "$TOP"/bin/prof-*.c; do
		tool=$(basename "$source" .c)
		grep -q "$tool " examples/"$tool".1-*.sh
		grep -q "^.It Xr $tool 1" "$MAN/man7/profpipe.7" || fail "the tour lacks $tool"
		grep -q -F "man1/$tool.1)" "$TOP/README.md" || fail "the README lacks $tool"
	done
}

@test "manual: links lead to files" {
	local page link
	for page in "$TOP/README.md" "$TOP"/share/doc/*.md; do
		while read -r link; do
			[ -e "${page%/*}/${link#??}" ] || fail "$page: no ${link#??}"
		done < <(grep -o ']([^ )#:]*[)#]' "$page" | sed 's/.$//')
	done
}

@test "manual: the table of formats has the versions that LLVM wrote, and that we write" {
	local release raw indexed file rows=0
	while read -r release raw indexed; do
		rows=$((rows + 1))
		prof-encode --llvm "$release" -o out <<<'f func 0x1 ir 1'
		same "$(version_of out)" "$indexed"
		for file in "$INSTR/llvm-$release"/{fe,ir,mcdc,entry-cov,loop-entries}.profraw; do
			[ -f "$file" ] || continue
			same "$(version_of "$file") $(version_of "${file%raw}data")" "$raw $indexed"
		done
	done < <(awk -F '|' '$2 ~ /^ [0-9]+ $/ { print $2, $3, $4 }' "$TOP/share/doc/formats.md")
	run -2 prof-encode --llvm $((9 + rows))
}
