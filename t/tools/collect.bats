#!/usr/bin/env bats
# What prof-collect takes and what it leaves. Crashes are in collect-crash.bats.
# shellcheck disable=SC2154 # `run` sets $stderr

load ../helpers
load ../collect
load ../heap

# counter FLAG...: a program "app" that calls work() once, and then waits if it has an argument.
counter() {
	need_llvm 22 clang
	put '#include <stdio.h>' 'void work(void) {}' 'int main(int n, char **v) { work();' \
		'if (n > 1) { puts("up"); fflush(stdout); getchar(); work(); } }' >app.c
	llvm 22 clang -fprofile-instr-generate "$@" -o app app.c
}

calls() { llvm 22 llvm-profdata show --function=work "$1" | awk '/Function count/ { print $3 }'; }

@test "collect: runs move into the total, which LLVM reads as their sum" {
	need_llvm 22
	arrive w/runs/a w/runs/deep/b $'w/more/odd\nname'
	ok prof-collect w/total w/runs ./w/runs/ w/runs/deep
	ok prof-collect w/total w/more
	files_are w total
	llvm 22 llvm-profdata merge -o theirs "$RUN" "$RUN" "$RUN"
	same "$(llvm_facts 22 w/total)" "$(llvm_facts 22 theirs)"
}

@test "collect: with nothing to do, nothing is said or changed" {
	mkdir -p w/runs
	ok prof-collect w/total w/runs
	files_are w
	arrive w/runs/a
	ok prof-collect w/runs/total w/runs
	ln w/runs/total before
	ok prof-collect w/runs/total w/runs
	[ before -ef w/runs/total ]
	files_are w runs/total
}

@test "collect: unfinished runs wait, and are named once they seem abandoned" {
	arrive runs/open
	: >runs/empty
	head -c 200 "$RUN" >runs/cut
	exec 8>>runs/open
	ok prof-collect total runs
	files_are runs open empty cut
	exec 8>&-
	touch -t 202001010000 runs/cut
	warns 'runs/cut: *truncated*; left in place' prof-collect total runs
	tail -c +201 "$RUN" >>runs/cut
	ok prof-collect total runs
	holds 2 total
	files_are runs empty
}

@test "collect: strays, damage, links and other kinds are named and left" {
	arrive runs/good out/a out/b
	prof-encode -o total "$RUN"
	cp total runs/indexed
	cp "$TROUBLE/wild-counter.profraw" runs/wild
	cp "$TROUBLE/front-end.profraw" runs/a-front-end
	prof-decode "$RUN" >runs/lines
	echo hello >runs/log
	ln -s ../out/a runs/soft
	ln -s ../out runs/tree
	ln out/b runs/hard
	exits 1 prof-collect --strict total runs
	holds 1 total
	exits 0 prof-collect total runs
	mentions runs/{indexed,wild,lines,log,soft,tree,hard}: 'runs/a-front-end is left in place'
	holds 2 total
	files_are runs indexed wild a-front-end lines log soft tree hard
	files_are out a b
}

@test "collect: a warning from the merge names the run, and --strict puts it back" {
	mkdir -p w/runs
	cp "$TROUBLE/buffer-api.profraw" w/runs/a
	refuses 'w/runs/a: value data is absent*' prof-collect --strict w/total w/runs
	files_are w runs/a
	warns 'w/runs/a: value data is absent' prof-collect w/total w/runs
	files_are w total
}

@test "collect: a bad total is kept, and so are the runs" {
	arrive w/runs/a
	prof-encode -o whole "$RUN"
	head -c 700 whole | tee before >w/total
	refuses 'w/total: *' prof-collect w/total w/runs
	cmp before w/total
	cp "$RUN" w/total
	refuses 'w/total: the total must be an indexed profile, *' prof-collect w/total w/runs
	refuses 'w: the total must be a regular file' prof-collect w w/runs
	refuses 'w/runs/a: Not a directory' prof-collect w/new w/runs/a
	refuses 'no/total: cannot find its directory: *' prof-collect no/total w/runs
	exits 2 prof-collect w/total
	exits 2 prof-collect - w/runs
	exits 2 prof-collect --damaged=skip w/total w/runs
	files_are w total runs/a
}

@test "collect: the total keeps its version, its mode and a link to it" {
	arrive runs/a
	ln -s real total
	exits 0 prof-collect --llvm 16 total runs
	chmod 640 real
	arrive runs/a
	exits 0 prof-collect total runs
	same "$(version_of real) $(find real -perm 640)" '9 real'
	arrive runs/a
	exits 0 prof-collect --llvm 19 total runs
	same "$(version_of real)" 12
	[ -L total ]
}

@test "collect: a run that needs a later version raises that of the total, with a warning" {
	need_llvm 22
	mkdir runs
	prof-encode --llvm 16 -o total <<<'f func 0x1 ir 1'
	cp "$INSTR/llvm-22/vtable.profraw" runs/a
	refuses 'raising the profile from version 9 to 12, which needs LLVM 19*' prof-collect --strict total runs
	same "$(version_of total)" 9
	warns 'raising the profile from version 9 to 12' prof-collect total runs
	same "$(llvm_facts 22 total | grep -v '^f[[:blank:]]')" "$(llvm_facts 22 "$INSTR/llvm-22/vtable.profraw")"
}

@test "collect: what --include or --other-builds passes over is not deleted" {
	counter -Wl,--build-id=0x0102030405060708
	LLVM_PROFILE_FILE=runs/old.profraw ./app
	counter -Wl,--build-id=0x1112131415161718
	LLVM_PROFILE_FILE=runs/new.profraw ./app
	LLVM_PROFILE_FILE=runs/new.other ./app
	refuses 'runs/old.profraw: made by another build*' prof-collect -b app --other-builds=fail total runs
	[ ! -e total ]
	warns 'runs/old.profraw: made by another build*; left in place' \
		prof-collect -b app --other-builds=skip --include '*.profraw' total runs
	files_are runs old.profraw new.other
	same "$(calls total)" 1
}

@test "collect: compressed runs and heap runs are taken" {
	local heap=$DATA/memprof/llvm-22
	arrive runs/a
	gzip runs/a
	ok prof-collect total runs
	holds 1 total
	need_symbolizer
	cp "$heap/basic.memprofraw" runs/heap
	warns 'runs/heap*; left in place' prof-collect heap runs
	ok prof-collect -b "$heap/basic.exe" heap runs
	prof-encode -b "$heap/basic.exe" "$heap/basic.memprofraw" | cmp - heap
	files_are runs
}

@test "collect: a file in continuous mode is left until its program ends" {
	local pid
	counter -fprofile-continuous
	mkfifo go up
	LLVM_PROFILE_FILE=runs/%c%p.profraw ./app wait <go >up &
	pid=$!
	exec 8>go
	read -r <up
	ok prof-collect total runs
	[ ! -e total ]
	exec 8>&-
	wait "$pid"
	ok prof-collect total runs
	same "$(calls total)" 2
}

@test "collect: concurrent writers and collectors count each run once" {
	local pattern total writers=() collectors=() pid
	counter
	mkdir runs
	for total in one one two; do
		untraced sh -c "until [ -e stop ]; do prof-collect $total runs || exit; done" 2>>messages &
		collectors+=($!)
	done
	for pattern in %p a%m a%m b%2m; do
		seq 60 | LLVM_PROFILE_FILE=runs/$pattern.profraw xargs -I{} ./app &
		writers+=($!)
	done
	wait "${writers[@]}"
	touch stop
	for pid in "${collectors[@]}"; do wait "$pid"; done
	for total in one two; do
		LLVM_PROFILE_FILE=runs/last.profraw ./app
		ok prof-collect "$total" runs
	done
	same "$(($(calls one) + $(calls two)))$(<messages)" 242
	files_are runs
}
