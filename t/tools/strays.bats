#!/usr/bin/env bats
# Files that are not profiles: what they are called, and that the advice works.
# shellcheck disable=SC2154 # `run` sets $stderr

load ../helpers

# follow FILE: run the command that ends the message.
follow() {
	local advice=${stderr##*: }
	bash -c "${advice//FILE/$1}" >/dev/null
}

@test "strays: archives are unpacked as advised" {
	need tar zip unzip gzip xz zstd bzip2 lz4
	local program file
	cp "$RUN" a
	cp "$RUN" a-long-name.profraw
	tar -cf short.tar a a-long-name.profraw
	tar -cf long.tar a-long-name.profraw a
	zip -q runs.zip a a-long-name.profraw
	for program in gzip xz zstd bzip2 lz4; do "$program" -c <long.tar >"$program.tar"; done
	for file in *.tar runs.zip; do
		refuses "$file: a ${file#*.} archive*, not a profile; unpack it into a directory*" prof-merge "$file"
		follow "$file"
		same "$(prof-merge DIR)" "$(prof-merge -w 2,"$RUN")"
		rm -r DIR
	done
	refuses '<stdin>: a tar archive, *' prof-merge < <(cat short.tar)
}

@test "strays: a Git LFS pointer is replaced as advised" {
	need git git-lfs
	export HOME=$PWD GIT_CONFIG_NOSYSTEM=1
	git lfs install --skip-repo
	git init -q origin
	cp "$RUN" origin/run
	(cd origin && git lfs track run && git add . && git -c user.name=test -c user.email=test commit -qm run)
	GIT_LFS_SKIP_SMUDGE=1 git clone -q "file://$PWD/origin" clone
	cd clone
	refuses 'run:1: a Git LFS pointer, not a profile; *' prof-merge run
	follow run
	same "$(prof-merge run)" "$(prof-merge "$RUN")"
}

@test "strays: recordings, pages and logs are named, and count as damaged" {
	need gzip
	local file
	printf 'PERFILE2h\0\0\0\0\0\0\0' >perf.data
	printf '\r\n<!DOCTYPE html>\r\n<title>404</title>' >HTML
	put '<?xml version="1.0"?>' '<Error><Code>AccessDenied</Code></Error>' >XML
	put '[==========] Running 3 tests from 1 test suite.' '[ RUN      ] Sum.Adds' >log
	for file in perf.data HTML XML log; do
		refuses "$file:* a*$file*, not a profile; *" prof-merge "$file"
		refuses "$file:* a*$file*, not a profile; *" prof-data show "$file"
		refuses "<stdin>:* a*$file* compressed with gzip, not a profile; *" prof-merge < <(gzip <"$file")
		loses 'not a profile' '1 0 1 0' prof-merge --damaged=skip "$file" "$RUN"
		exits 1 prof-check "$file"
		[[ $output == *$'\tdamaged\t'*'not a profile'* ]]
	done
	refuses '<stdin>:1: a log *' prof-merge <<<'<testsuites>'
	refuses '<stdin>:2: a log *' prof-merge < <(put 'Started at 12:30:45' 'all is well')
}

@test "strays: an lcov report is named, with or without its test name" {
	put SF:/src/a.c FN:1,main FNDA:1,main DA:1,1 end_of_record >llvm.info
	put TN: SF:/src/a.c DA:1,1 end_of_record >gcov.info
	refuses 'llvm.info:1: an lcov coverage report, not a profile; *' prof-merge llvm.info
	refuses 'gcov.info:1: an lcov coverage report, not a profile; *' prof-merge gcov.info
}

@test "strays: a profile that only starts like one is read, and a mistyped line keeps its message" {
	local name
	for name in PERFILE2 '<html>' 2024-01-01 SF:a; do
		ok prof-merge < <(put "$name func 0x1 ir 1")
		prints "$name func $H1 ir 1"
	done
	refuses '<stdin>:1: expected a record type of prof-lines(5), found "fnuc"' prof-merge <<<'f fnuc 0x1 ir 1'
}
