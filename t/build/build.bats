# configure, the Makefile and t/run, on a tree of a few lines so that each build is quick.

bats_require_minimum_version 1.5.0

TOP=$BATS_TEST_DIRNAME/../..

setup() {
	unset MAKEFLAGS MFLAGS MAKELEVEL CC CFLAGS CPPFLAGS LDFLAGS PROF_BUILD PROF_CORPUS PROF_NO_SKIP
	mkdir "$BATS_TEST_TMPDIR/source"
	cd "$BATS_TEST_TMPDIR/source" || return
	mkdir -p bin lib/a lib/b t/unit
	cp "$TOP"/{configure,Makefile} .
	cp "$TOP/t/run" t
	cp "$TOP/t/unit/unit.bats" t/unit
	printf '#ifndef WORD\n#define WORD "plain"\n#endif\nconst char *word(void);\n' >lib/a/word.h
	printf '#include "a/word.h"\nconst char *word(void) { return WORD; }\n' >lib/a/word.c
	echo 'int same_file_name;' >lib/b/word.c
	printf '#include <stdio.h>\n#include "a/word.h"\nint main(void) { puts(word()); }\n' >bin/say.c
	echo 'int main(void) { return 0; }' >t/unit/good.c
}

# Some makes compare whole seconds.
age() {
	find . -type f -exec touch -t 200101010000 {} +
	find . -name '*.o' -exec touch -t 200201010000 {} +
}

follows_changes() {
	run -0 "$1" -j 2 tests
	[ "$(bin/say)" = plain ]
	t/unit/good
	run -0 "$1"
	[ -z "$output" ]

	age
	printf '#define WORD "edited"\nconst char *word(void);\n' >lib/a/word.h
	run -0 "$1"
	[ "$(sort <<<"$output")" = $'compile bin/say.c\ncompile lib/a/word.c' ]
	[ "$(bin/say)" = edited ]

	age
	cp bin/say.c bin/new.c
	rm lib/b/word.c
	run -0 "$1"
	[ "$(bin/new)" = edited ]
	[ "$(ar t .build/libprof.a | grep '\.o$')" = lib-a-word.o ]
}

builds_out_of_tree() {
	run -0 "$1"
	before=$(find . | sort)
	mkdir ../build
	cd ../build || return
	run -0 ../source/configure CPPFLAGS='-DWORD=\"apart\"'
	run -0 "$1" -j 2 tests
	[ "$(bin/say) $(../source/bin/say)" = 'apart plain' ]
	run -0 "$1" distclean
	[ -z "$(ls -A)" ]
	[ "$(cd ../source && find . | sort)" = "$before" ]
}

need_bmake() {
	command -v bmake >/dev/null || skip 'bmake is not installed'
}

# A clean environment, since the outer bats exports its state and puts its insides on PATH.
inner() {
	env -i PATH="${PATH#"$BATS_LIBEXEC":}" HOME="$HOME" "$@"
}

@test "make configures by itself and follows edited, new and removed files" {
	follows_changes make
}

@test "bmake configures by itself and follows edited, new and removed files" {
	need_bmake
	follows_changes bmake
}

@test "make builds out of tree, beside a built source tree" {
	builds_out_of_tree make
}

@test "bmake builds out of tree, beside a built source tree" {
	need_bmake
	builds_out_of_tree bmake
}

@test "make distclean leaves only the sources" {
	before=$(find . | sort)
	run -0 make tests
	run -0 make distclean
	[ "$(find . | sort)" = "$before" ]
}

@test "configure takes variables from the environment, and prefers its arguments" {
	run -0 env CFLAGS=-O0 LDFLAGS=-L. ./configure --prefix /some/where CFLAGS='-O1 -g'
	grep -x 'prefix = /some/where' .build/config.mk
	grep -x 'CFLAGS = -O1 -g' .build/config.mk
	grep -x 'LDFLAGS = -L.' .build/config.mk
	grep '^REQUIRED = -std=c11 ' .build/config.mk
}

@test "make reruns a changed configure with the same options" {
	run -0 ./configure CPPFLAGS="-DWORD='\"\$a #b\"'"
	age
	touch configure
	run -0 make
	[ "${lines[0]}" = 'configured with cc -O2' ]
	[ "$(bin/say)" = "\$a #b" ]
}

@test "configure explains its options and refuses others" {
	run -0 ./configure --help
	[[ $output == 'usage: configure '* ]]
	run -2 ./configure --shiny
	[ "$output" = 'configure: unknown option --shiny; try --help' ]
	[ ! -e .build ]
}

@test "configure says when the compiler does not work" {
	run -1 ./configure CC=false
	[ "$output" = 'configure: "false" cannot build a C11 program with threads; set CC, or see .build/config.log' ]
	[ ! -e .build/config.mk ]
}

@test "t/run counts each unit program, failures and skips" {
	printf '@%s "absent" { skip; }\n' test >t/unit/skip.bats
	run -0 inner make check
	[ "${output##*$'\n'}" = '1 passed, 0 failed, 1 skipped' ]
	run -1 inner PROF_NO_SKIP=1 t/run
	[ "${output##*$'\n'}" = '1 passed, 1 failed' ]

	echo 'int main(void) { return 1; }' >t/unit/bad.c
	run -0 make tests
	run -1 inner t/run t/unit/unit.bats
	[ "${output##*$'\n'}" = '1 passed, 1 failed' ]
}

@test "t/run takes directories, and sweeps the corpus only if there is one" {
	mkdir t/some corpus
	printf '@%s "plain" { :; }\n# bats %s_tags=corpus\n@%s "sweep" { false; }\n' test test test >t/some/two.bats
	run -0 inner PROF_NO_SKIP=1 t/run t/some
	[ "${output##*$'\n'}" = '1 passed, 0 failed' ]
	run -1 inner PROF_CORPUS=corpus t/run t/some/
	[ "${output##*$'\n'}" = '1 passed, 1 failed' ]
}

@test "t/run reports files in their order, whichever ends first, and fails with a broken one" {
	mkdir t/some
	printf '@%s "slow" { until [ -e ended ]; do sleep 0.1; done; }\n' test >t/some/a.bats
	printf '@%s "quick" { :; }\n' test >'t/some/b c.bats'
	printf '@%s "last" { touch ended; }\n' test >t/some/d.bats
	run -0 inner PROF_CORPUS=. PROF_JOBS=2 t/run t/some
	[ "$output" = $'ok 1 slow\nok 2 quick\nok 3 last\n1..3\n3 passed, 0 failed' ]
	printf '@%s "broken" { if; }\n' test >t/some/a.bats
	run -1 inner t/run t/some
	[ "${output##*$'\n'}" = '2 passed, 1 failed' ]
}

@test "a failure in a test that loads the helpers is reported with its line" {
	cp "$TOP/t/helpers.bash" t
	printf 'load helpers\n@%s "fails" {\nok true\nsh -c "exit 4"\ntrue\n}\n' test >t/one.bats
	run -1 inner t/run t/one.bats
	[[ $output == *'one.bats, line 4)'*'failed with status 4'* ]]
}

# The rest of what is shipped.
whole_tree() {
	cp -R "$TOP"/{.ci,.clang-format,.clang-tidy,.gitignore,LICENSE,README.md,share} .
	mkdir lib/driver
	echo '#define PROFPIPE_VERSION "7.8"' >lib/driver/cli.h
}

installs() {
	local root="../a stage/opt/my tools"
	whole_tree
	umask 077
	run -0 ./configure --prefix='/opt/my tools'
	run -0 "$1" install-strip DESTDIR="${PWD%/*}/a stage"
	[ "$("$root/bin/say")" = plain ]
	diff -r share/man "$root/share/man"
	cmp share/make/profpipe.mk "$root/share/profpipe/make/profpipe.mk"
	[ -x "$root/share/profpipe/git/prof-git" ]
	[ -d "$root/share/doc/profpipe/$(sed -n 's/.*The example](\([^)]*\)).*/\1/p' "$root/share/doc/profpipe/make.md")" ]
	cmp share/completions/profpipe.bash "$root/share/bash-completion/completions/say"
	cmp share/completions/_profpipe "$root/share/zsh/site-functions/_profpipe"
	[ -z "$(find "$root" ! -perm -444)" ]

	touch "$root/bin/another"
	run -0 "$1" clean
	run -0 "$1" uninstall DESTDIR="${PWD%/*}/a stage"
	[ "$(find "$root" ! -type d -o -name profpipe)" = "$root/bin/another" ]
}

@test "make installs below DESTDIR and the prefix, and uninstalls" {
	installs make
}

@test "bmake installs below DESTDIR and the prefix, and uninstalls" {
	need_bmake
	installs bmake
}

@test "every link of the installed guides leads to an installed file, and the examples are whole" {
	local guide link heading links=0 top=../root/share
	whole_tree
	run -0 make install PREFIX="$PWD/../root"
	for guide in "$top"/doc/profpipe/*.md; do
		while IFS='#' read -r link heading; do
			links=$((links + 1))
			link=${guide%/*}/${link:-${guide##*/}}
			ls -d "$link"
			[ -z "$heading" ] || sed -n 's/^##* //p' "$link" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9\n-' |
				grep -x -e "$heading"
		done < <(grep -o ']([^ ):]*)' "$guide" | sed 's/^..//; s/.$//')
	done
	[ "$links" -gt 40 ]
	diff -r -x README.md share/examples/cookbook "$top/profpipe/examples/cookbook"
	diff -r share/examples/demo "$top/profpipe/examples/demo"
	[ -x "$top/profpipe/examples/cookbook/check" ]
}

@test "the prefix may start with a tilde, be relative, or be given to make" {
	whole_tree
	run -0 make install PREFIX="$PWD/../given"
	HOME=$PWD/../home run -0 ./configure '--prefix=~/.local'
	run -0 make install
	run -0 ./configure --prefix=../near
	run -0 make install
	[ "$(../given/bin/say) $(../home/.local/bin/say) $(../near/bin/say)" = 'plain plain plain' ]
}

@test "make dist packs the sources, and nothing that was built" {
	whole_tree
	rm -rf share/examples/pgo/{tally,prof-build} share/examples/*/__pycache__
	before=$(find . | sort)
	run -0 make tests
	mkdir share/examples/pgo/prof-build
	run -0 make dist
	tar -C .. -xzf profpipe-7.8.tar.gz
	[ "$(cd ../profpipe-7.8 && find . | sort)" = "$before" ]
}
