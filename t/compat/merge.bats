#!/usr/bin/env bats
# prof-data's command line, and its merge beside that of llvm-profdata 22.
# shellcheck disable=SC2154 # find_llvm sets $llvm_tool

load ../helpers

FILES=$INSTR/llvm-22

# agree ARGUMENT...: in copies of ./in, both tools exit alike, print the same and write the same ./OUT.
agree() {
	local theirs=0 ours=0
	need_llvm 22
	[ -d in ] || mkdir in
	: >>in/stdin
	rm -rf theirs ours && cp -R in theirs && cp -R in ours
	(cd theirs && llvm 22 llvm-profdata "$@" <stdin >stdout 2>stderr) || theirs=$?
	(cd ours && PROF_LLVM=22 prof-data "$@" <stdin >stdout 2>stderr) || ours=$?
	[ "$ours" -eq "$theirs" ] || fail "$*: exit status $ours, not $theirs" "$(cat {ours,theirs}/stderr)" || return
	[ "$ours" -eq "${expect:-0}" ] || fail "$*: exit status $ours" "$(cat ours/stderr)" || return
	[ "$ours" -ne 0 ] || cmp {theirs,ours}/stdout || fail "$*: standard output differs" || return
	[[ $ours -ne 0 || ! -e theirs/OUT ]] || "${compare:-cmp}" {theirs,ours}/OUT || fail "$*: OUT differs"
}

both_fail() { expect=1 agree "$@"; }

# LLVM orders metadata by a hash table, and compresses in its own way.
same_samples() {
	diff <(sample_report "$1") <(sample_report "$2")
}

# LLVM orders equal counts at a value site as its input did.
same_counters() {
	same "$(version_of "$1")" "$(version_of "$2")" && diff <(llvm_facts 22 "$1") <(llvm_facts 22 "$2")
}

sample_report() {
	llvm 22 llvm-profdata merge --sample --text "$1" 2>&1
	llvm 22 llvm-profdata show --sample --show-sec-info-only "$1" | sed -n 's/ - Offset.*Flags//p'
}

counter_runs() {
	mkdir in in/runs
	cp "$FILES/fe.profraw" in/runs/a.profclangr
	cp "$FILES/fe-b.profraw" in/runs/b.profclangr
	cp in/runs/a.profclangr in/a
	cp in/runs/b.profclangr in/b
	head -c 300 in/a >in/cut
}

sample_runs() {
	mkdir in
	put 'main:9000:1' ' 1: 100' ' 2.3: 2000 work:1500 rest:500' ' 3: gcd:4000' '  1: 4000' \
		'work:3000000:1500' ' 1: 1500' ' 2.8449: 2998000' ' 2.1: 500' 'rest:1:1' ' 1: 1' >in/plain
	put '[main]:100:1' ' 1: 40' ' 2: 60 run:60' '[main:2 @ run]:9000000:60' ' 1: 9000000 gcd:7' \
		'[main:2 @ run:1 @ gcd]:7:7' ' 1: 7' '[other:5 @ gcd]:1:1' ' 1: 1' >in/contexts
	put main work unused >in/symbols
}

@test "prof-data merge: the command lines of real builds" {
	counter_runs
	printf 'a\n2,b' >in/list
	cp in/list in/stdin
	put a '"b"' >in/arguments
	agree merge -output=OUT runs/a.profclangr runs/b.profclangr
	agree merge -sparse -f list -o OUT -failure-mode=all
	agree merge -f - -sparse -o OUT
	agree merge --sparse --output OUT --failure-mode=any --num-threads 2 @arguments
	agree merge --sparse --weighted-input 3,a --output OUT
	agree merge -o OUT runs
	prof-encode --llvm 22 -o in/OUT in/b
	agree merge -j=1 -sparse=true a b OUT -o OUT
}

@test "prof-data merge: traces are cut" {
	compare=same_counters agree merge -o OUT --temporal-profile-max-trace-length 500 "$FILES/temporal.profraw"
	compare=same_counters agree merge -o OUT --temporal-profile-max-trace-length 2 "$FILES/temporal.profraw"
}

@test "prof-data merge: LLVM's syntax" {
	counter_runs
	cp in/a in/-a
	cp in/b 'in/with space'
	printf '%s\r\n' "'with space' with\\ space" '@more' >in/arguments
	put -o OUT >in/more
	agree merge a --o OUT -sparse=false -j 0x1 --instr -binary
	agree merge -sparse=1 -sparse=FALSE --output=elsewhere -o=OUT -- -a
	agree merge @arguments
	agree merge --text a b
	agree merge --dump-input-file-list -weighted-input=4,b a
	both_fail merge a -o
	both_fail merge a -o OUT --sparse=maybe
	both_fail merge a -o OUT -j1
	both_fail merge a -o OUT -j x
	both_fail merge a -o OUT --failure-mode=some
	both_fail merge a -o OUT --weighted-input=0,a
	both_fail merge -o OUT
	agree merge a
	both_fail merge -o OUT a absent --failure-mode=all
	both_fail merge -o OUT @absent
	both_fail mirge a
	both_fail
}

@test "prof-data merge: failure modes" {
	counter_runs
	both_fail merge -o OUT a cut
	agree merge -o OUT a cut --failure-mode=all
	both_fail merge -o OUT cut cut --failure-mode=all
	agree merge -o OUT cut --failure-mode=warn
	[ -s ours/stderr ]
}

@test "prof-data merge: empty inputs give an empty profile and a warning" {
	mkdir in
	: >in/empty
	agree merge -o OUT empty
	grep -q 'warning: empty: empty' ours/stderr
	agree merge -o OUT empty --failure-mode=all
}

@test "prof-data merge: functions are chosen and renamed" {
	counter_runs
	put '# moved' 'main start' 'work main' 'absent other' >in/map
	agree merge -o OUT a b --function='^ma|or'
	agree merge -o OUT a b --function=. --no-function=main
	agree merge -o OUT a b -r map
	agree merge --text a --remapping-file=map --function=main
	both_fail merge -o OUT a -r absent
}

@test "prof-data merge: the thresholds of supplementing" {
	local option
	mkdir in
	put :ir hot 1 2 1000000 900 '' missed 2 4 0 0 3 1 >in/counters
	put 'missed:500000:10' ' 1: 500000' 'hot:100:1' ' 1: 100' >in/samples
	for option in --suppl-min-size-threshold=5 --zero-counter-threshold=0.4 --zero-counter-threshold=0.6 \
		--instr-prof-cold-threshold=2; do
		agree merge counters --supplement-instr-with-sample=samples --suppl-min-size-threshold=4 "$option" -o OUT
		cksum <ours/OUT >>sums
	done
	same "$(sort -u sums | wc -l)" 3
}

@test "prof-data merge: vtable names are kept on request" {
	agree merge -o OUT "$FILES/vtable.profraw"
	ok prof-data merge -o out --keep-vtable-symbols "$FILES/vtable.profraw"
	llvm 22 llvm-profdata merge -o want --keep-vtable-symbols "$FILES/vtable.profraw"
	diff <(llvm 22 llvm-profdata merge --text --keep-vtable-symbols want | sort) \
		<(llvm 22 llvm-profdata merge --text --keep-vtable-symbols out | sort)
}

@test "prof-data merge: PROF_LLVM picks the release, and the name does not matter" {
	need_llvm 16
	ln -s "$(command -v prof-data)" llvm-profdata
	PROF_LLVM=16 ./llvm-profdata merge -o out "$FILES/fe.profraw" 2>/dev/null
	same "$(version_of out)" 9
	llvm 16 llvm-profdata show out >/dev/null
	compare=same_counters agree merge -o OUT --write-prev-version "$FILES/ir.profraw"
	ok env PROF_LLVM=16 ./llvm-profdata --version
	[[ $output == *'LLVM version 16.'* ]]
}

@test "prof-data merge: samples" {
	local option
	sample_runs
	agree merge -sample -text plain -output OUT
	agree merge -sample plain -output OUT --extbinary --prof-sym-list=symbols
	cp theirs/OUT in/listed
	agree merge -sample listed --weighted-input=3,plain -o OUT
	put 'work gcd' >in/map
	for option in --binary --drop-profile-symbol-list --gen-partial-profile --split-layout --profile-isfs \
		--sample-trim-cold-context --convert-sample-profile-layout=flat --function=ma --no-function=ma \
		--remapping-file=map --output-size-limit=480; do
		agree merge -sample plain -o OUT "$option"
	done
	agree merge -sample listed -o OUT --drop-profile-symbol-list
	agree merge -sample plain -text --use-md5
	compare=same_samples agree merge -sample plain -o OUT --use-md5 --compress-all-sections
	both_fail merge plain -o OUT
	both_fail merge -sample "$RUN" -o OUT
	both_fail merge -sample plain -o OUT --gcc
}

@test "prof-data merge: flow-sensitive discriminators are cut" {
	local pass
	sample_runs
	prof-data merge -sample --profile-isfs in/plain -o in/fs
	for pass in Base Pass1 PassLast; do
		agree merge -sample -text fs --fs-discriminator-pass=$pass
	done
	agree merge -sample -text plain --fs-discriminator-pass=Base
}

@test "prof-data merge: calling contexts" {
	local options
	sample_runs
	for options in '--function=main:2.@.run$' --sample-merge-cold-context --convert-sample-profile-layout=flat \
		'--sample-merge-cold-context --sample-frame-depth-for-cold-context=2' \
		'--convert-sample-profile-layout=nest --generate-merged-base-profiles=false' \
		--convert-sample-profile-layout=nest; do
		# shellcheck disable=SC2086 # several words
		compare=same_samples agree merge -sample contexts -o OUT $options
	done
	agree merge -sample contexts -text --convert-sample-profile-layout=nest --generate-merged-base-profiles
	put 'f:3:1' ' 1: 1' ' 2: g:2' '  1: 2' >in/nested
	agree merge -sample nested -text --convert-sample-profile-layout=nest
	agree merge -sample nested -text --sample-merge-cold-context
}

@test "prof-data merge: heap profiles" {
	local heap=$DATA/memprof/llvm-22 options
	need_llvm 22 llvm-symbolizer
	export LLVM_SYMBOLIZER=$llvm_tool
	same_heap() { prof-merge -o want "$1" && prof-merge "$2" | diff want -; }
	for options in '' --memprof-version=2 --memprof-version=3 '--memprof-version=4 --memprof-full-schema'; do
		# shellcheck disable=SC2086 # several words
		compare=same_heap agree merge "$heap/basic.memprofraw" --profiled-binary "$heap/basic.exe" $options -o OUT
	done
}

@test "prof-data: every option of llvm-profdata 22 is taken, or refused by name" {
	local command options option
	need_llvm 22
	for command in merge show overlap order; do
		options=$(llvm 22 llvm-profdata $command --help-hidden | grep -o -e '^  *--*[a-z][a-z0-9-]*')
		for option in $options; do
			run prof-data $command "$option"
			[[ $output != *'unknown option'* ]] || fail "$command $option: $output"
		done
	done
	refuses '--debuginfod is not supported: *' prof-data merge --debuginfod -o out "$RUN"
	refuses 'unknown option -shiny' prof-data merge -shiny -o out "$RUN"
	[ ! -e out ]
}

@test "prof-data: files of arguments that never end, and a failure that leaves the old output" {
	put @loop >loop
	refuses '@loop: *without end' prof-data merge @loop
	put old >out
	head -c 300 "$RUN" >short
	refuses 'short: *truncated*' prof-data merge -o out short
	ok prof-data merge -o out --dump-input-file-list short
	same "$output $(cat out)" '1,short old'
}

@test "prof-data merge: a lenient failure mode keeps what LLVM keeps of a damaged input" {
	counter_runs
	cp "$TOP/t/data/trouble"/{run-clang22,cut-in-counters,cut-in-names,wild-counter}.profraw in
	cat in/run-clang22.profraw in/cut-in-counters.profraw >in/stream
	put :ir f 1 1 5 g 2 2 7 x >in/text
	for file in stream text cut-in-counters.profraw cut-in-names.profraw; do
		agree merge --text -o OUT --failure-mode=warn "$file"
		agree merge --text -o OUT --failure-mode=all "$file" run-clang22.profraw
		both_fail merge -o OUT --failure-mode=all "$file"
	done
	llvm 22 llvm-profdata merge --failure-mode=warn in/wild-counter.profraw -o all
	PROF_LLVM=22 exits 0 prof-data merge --failure-mode=warn in/wild-counter.profraw -o sound
	same "$(prof-merge sound)" "$(prof-merge all | grep -v -E '	[0-9]{17,}')"
	cp in/stream kept
	exits 1 prof-data merge --failure-mode=warn kept -o kept
	cmp kept in/stream
}

@test "prof-data merge: byte coverage mixes with counts only in front-end profiles" {
	mkdir in
	put :fe :single_byte_coverage f 1 3 1 0 1 only 2 1 1 >in/bytes
	put :fe f 1 3 7 5 0 other 3 1 9 >in/counts
	agree merge --text -o OUT bytes counts bytes
	agree merge --text -o OUT counts bytes --no-function=other
	compare=same_counters agree merge -o OUT counts bytes
	warns 'from in/bytes*is mixed with counts, from in/counts' prof-data merge -o out in/{counts,bytes} --function=f
	refuses 'cannot merge single-byte*' prof-encode -o out in/{counts,bytes}
	sed s/:fe/:ir/ in/bytes >bytes && sed s/:fe/:ir/ in/counts >counts
	refuses 'cannot merge single-byte*' prof-data merge -o out counts bytes
}

@test "prof-data merge: --split-layout marks the flat functions of text" {
	mkdir in
	put outer:90:1 ' 1: 50' ' 2: inner:40' '  1: 40' lone:30:2 ' 1: 30' >in/plain
	put '[top]:90:1' ' 1: 90' ' !CFGChecksum: 7' ' !Attributes: 1' >in/contexts
	agree merge --sample --text --split-layout plain
	[ ! -s ours/stderr ]
	agree merge --sample --text --split-layout contexts
	PROF_LLVM=19 warns 'no effect' prof-data merge --sample --text --split-layout in/plain
	same "$output" "$(<in/plain)"
}

@test "prof-data merge: nameless targets and YAML without records are errors" {
	mkdir in
	put :ir jump 5 1 4 1 0 1 1 :4 >in/call
	put :ir jump 5 1 4 1 2 1 1 :4 >in/vtable
	put --- '# nothing' ... >in/blank
	put --- 'HeapProfileRecords: []' ... >in/list
	for file in call vtable blank list; do both_fail merge -o OUT "$file"; done
	exits 0 prof-data merge -o out in/blank --failure-mode=warn
	mentions "no records; skipped"
}

same_listing() { diff <(llvm 22 llvm-profdata show --memory "$1") <(llvm 22 llvm-profdata show --memory "$2"); }

@test "prof-data merge: YAML with heap records and no data accesses" {
	mkdir in
	put --- HeapProfileRecords: '  - GUID: main' '    AllocSites:' '      - Callstack:' \
		'          - { Function: main, LineOffset: 1, Column: 2, IsInlineFrame: false }' \
		'        MemInfoBlock: { AllocCount: 1, TotalSize: 8, TotalLifetime: 5, TotalLifetimeAccessDensity: 3 }' ... >in/heap
	compare=same_listing agree merge -o OUT heap
}

contexts() {
	mkdir in
	put '[top]:9000:1' ' 1: 9000' '[top:2 @ mid]:300:3' ' 1: 300' '[top:4 @ mid]:200:2' ' 1: 200' \
		'[top:6 @ tail]:20:1' ' 1: 20' >in/contexts
}

@test "prof-data: every command follows the thresholds of the summary" {
	contexts
	put :ir f 1 2 9000 1 g 1 1 300 h 1 1 20 >in/counts
	for option in cold-count={0,400} cutoff-cold={900001,990000} hot-count={0,250} cutoff-hot={800000,999999} \
		contextless{,=false} {huge,large}-working-set-size-threshold=1; do
		option=--profile-summary-$option
		agree merge --sample --text --sample-{merge,trim}-cold-context "$option" contexts
		agree show --sample --hot-func-list --detailed-summary "$option" contexts
		agree show --hot-func-list "$option" counts
		agree overlap --sample "$option" contexts contexts
	done
	agree merge --sample --binary --profile-summary-contextless=false --convert-sample-profile-layout=flat -o OUT contexts
	prof-data merge --sample --profile-summary-contextless=false -o ours.prof in/contexts
	llvm 22 llvm-profdata merge --sample --profile-summary-contextless=false -o theirs.prof in/contexts
	same "$(prof-data show --sample --detailed-summary ours.prof)" \
		"$(llvm 22 llvm-profdata show --sample --detailed-summary theirs.prof)"
	refuses '*cutoff-cold*' prof-data merge --sample --text --sample-trim-cold-context --profile-summary-cutoff-cold=1000000 in/contexts
	refuses '*cutoff-hot*' prof-data overlap --sample --profile-summary-cutoff-hot=1000000 in/contexts in/contexts
	refuses '*cutoff of 1000000*' prof-data show --hot-func-list --profile-summary-cutoff-hot=1000000 in/counts
}

@test "prof-data: show and overlap cut flow-sensitive discriminators" {
	mkdir in
	put spin:90:0 ' 3.1: 10' ' 3.257: 20 f:20' ' 3.16385: 30' ' 4.258: g:10' '  1.513: 10' ' 4.2: g:20' '  1.1: 20' \
		b:90:0 ' 1: 90' a:90:0 ' 1: 90' >in/text
	need_llvm 22
	llvm 22 llvm-profdata merge --sample --profile-isfs in/text -o in/marked
	llvm 22 llvm-profdata merge --sample in/text -o in/unmarked
	llvm 22 llvm-profdata merge --sample --binary in/text -o in/binary
	for file in text marked unmarked binary; do
		for options in --fs-discriminator-pass={Base,Pass1}{,' --profile-isfs'}; do
			# shellcheck disable=SC2086
			agree show --sample --detailed-summary --hot-func-list $options "$file" &&
				agree overlap --sample $options "$file" text || return
		done
	done
}
