#!/usr/bin/env bats
# share/doc/coverage.md: its commands print what the page shows, and llvm-cov gives the same answers.
# t/scripts/drop-in-coverage runs the parts that need Rust or CMake.
# shellcheck disable=SC2154 # find_llvm sets $llvm_tool

load ../helpers
load guide

export PAGE=$TOP/share/doc/coverage.md

commit() { git add ./*.[ch] && git -c user.name=test -c user.email=test@example.com commit -q -a -m "$1"; }

# counts RUN...: "FILE:LINE COUNT", from LLVM.
counts() {
	llvm 22 llvm-profdata merge -o llvm.profdata "$@"
	llvm 22 llvm-cov export -format=lcov -instr-profile=llvm.profdata tally |
		awk -F '[:,]' '$1 == "SF" { file = $2 } $1 == "DA" { print file ":" $2, $3 }'
}

reached() { counts "$@" | awk '$2 { print $1 }'; }

# The example, on a branch. In main, main.c has another name and two lines less at its top, and
# fails in silence on empty input; so its lines 11 and 12 ran, and are now 14 and 15.
setup_project() {
	need git genhtml
	need_llvm 22 llvm-profdata llvm-cov clang
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	mkdir path
	printf '#!/bin/sh\nexec "%s" "$@"\n' "$llvm_tool" >path/clang
	chmod +x path/clang
	PATH=$PWD/path:$PATH
	git init -q -b main
	cp "$TOP"/share/examples/pgo/tally.[ch] .
	sed '1d; 3d; /perror/d; s/ferror(stdin)/!tally.bytes/' "$TOP/share/examples/pgo/main.c" >app.c
	commit before
	bash -c "$(part commands Coverage)" >/dev/null
	prof-cover -b tally -o old runs
	reached runs >reached-before
	rm -r app.c runs
	git checkout -q -b change
	cp "$TOP/share/examples/pgo/main.c" .
	commit after
}

@test "coverage guide: it runs from top to bottom, under gawk and mawk" {
	local awk
	need gawk mawk
	setup_project
	for awk in gawk mawk; do
		ln -sf "$(command -v "$awk")" path/awk
		same "$(follow)" "$(part shown)"
	done
	grep -r -q 'lineNoCov.*perror\|tlaUNC.*perror' html
}

@test "coverage guide: what it shows is what llvm-cov finds" {
	local run
	setup_project
	follow Coverage >/dev/null
	counts runs >all
	same "$(part shown Coverage)" "$(awk '$2 { n++ } END { printf "%.2f%% of lines", 100 * n / NR }' all)"
	same "$(part shown 'Which lines never ran?')" "$(awk '!$2 { print $1 }' all)"
	same "$(part shown 'Is a pull request tested?' | awk '$2 == "line" { print $1 ":" $3, $5 }')" \
		"$(grep '^main.c:1[23] ' all)"

	for run in runs/*; do reached "$run" | sed "s|^|$run |"; done >each
	same "$(part shown 'Which tests reach a line?')" "$(awk '$2 == "tally.c:9" { print $1 }' each)"
	same "$(part shown 'What does only one test reach?')" \
		"$(awk 'NR == FNR { n[$2]++; next } n[$2] == 1' each each)"
	same "$(reached "$(part shown 'Which tests are enough?')")" "$(reached runs)"

	same "$(grep -c -x 'app.c:1[12]' reached-before)" 2
	same "$(part shown 'What did a pull request stop covering?')" "$(awk '!$2 && $1 != "main.c:13" { print $1 }' all)"
}
