# Coverage mappings that no compiler writes. A mapping is spelled as its numbers: the files, the
# expressions, then each file's regions.

load ../helpers

# program [NAME=PYTHON]...: write "program", and "profile", in which its function ran 3 times.
program() {
	need python3
	python3 -S "$TOP/t/formats/mapping.py" program "$@"
	[ -f profile ] || put f 1 1 3 | prof-encode -o profile
}

# damaged CAUSE NAME=PYTHON...
damaged() {
	program "${@:2}"
	refuses "program: *$1*" prof-cover -b program profile
	[ -z "$output" ]
}

@test "mapping: versions that are too old or too new are named" {
	damaged 'version 8 is newer' version=8
	damaged 'version 2 is too old' version=2
}

@test "mapping: a program without one is told how to get it" {
	program
	refuses '*: no coverage mapping*-fprofile-instr-generate -fcoverage-mapping*' \
		prof-cover -b "$DATA/memprof/llvm-22/basic.exe" profile
}

@test "mapping: damage to file tables, records and names" {
	damaged 'the file table is empty' 'table=uleb(0,0,0)'
	damaged 'the file table would end' 'table=uleb(2**40,0,0)'
	damaged 'ends within file 2 of 2' 'table=uleb(2,3,0,0,9,0)'
	damaged 'cannot inflate to 1099511627776' 'table=uleb(1,2**40,1,0)'
	damaged 'compressed file table' 'table=uleb(1,9,3,0,0,0)'
	damaged 'directory is longer' 'files=["d"*5000,"a"]'
	damaged 'file table that is absent' 'table_hash=bytes(8)'
	damaged 'coverage mapping would end' 'size=2**31'
	damaged 'lacks the name' 'names=b"\1\0g"'
}

@test "mapping: damage within a function is placed" {
	# The section is at 64, and the record's head has 28 bytes.
	damaged '93*of f: a file is not in the file table' 'mapping=[1,2, 0, 1, 1,1,1,0,9]'
	damaged '96*an expression is out of range' 'mapping=[1,1, 0, 1, 2,1,1,0,9]'
	damaged 'depends on itself' 'mapping=[1,1, 2,1,7,3,1, 1, 3,1,1,0,9]'
	damaged 'a counter is out of range' 'mapping=[1,1, 0, 1, 2**32+1,1,1,0,9]'
	damaged 'unknown kind' 'mapping=[1,1, 0, 1, 56,1,1,0,9]'
	damaged 'no region' 'mapping=[1,1, 0, 0]'
	damaged 'ends before it starts' 'mapping=[1,1, 0, 1, 1,1,9,0,1]'
	damaged 'line or column is out of range' 'mapping=[1,1, 0, 1, 1,1,1,2**31,9]'
	damaged 'too many lines' 'mapping=[2,0,1, 0] + [1, 1,1,1,2**24-1,9]*2'
	damaged 'expanded file id is out of range' 'mapping=[1,1, 0, 1, 12,1,1,0,9]'
	damaged 'expanded twice' 'mapping=[2,1,1, 0, 2, 12,1,1,0,9, 12,1,1,0,9, 1, 1,1,1,0,9]'
	damaged 'expanded within itself' 'mapping=[2,1,1, 0, 1, 12,1,1,0,9, 1, 4,1,1,0,9]'
	damaged 'number of conditions' 'mapping=[1,1, 0, 1, 40,3,0,1,1,0,9]'
	damaged "condition's id" 'mapping=[1,1, 0, 1, 48,1,1,0,0,0,1,1,0,9]'
	damaged 'the regions would end' 'mapping=[1,1, 0, 2**30, 1,1,1,0,9]'
	damaged 'the expressions would end' 'mapping=[1,1, 2**30, 1, 1,1,1,0,9]'
}

@test "mapping: expressions may refer forward, to any depth" {
	# Each of 100000 adds counter 0 to the next, and the last is twice that counter.
	program 'mapping=[1,1, 100000] + [n for i in range(1,100000) for n in (4*i+3,1)] + [1,1, 1, 3,1,1,0,9]'
	ok prof-cover --type line -b program profile
	prints '/src/a.c line 1 - 300003'
}

@test "mapping: macros may nest to any depth" {
	program 'mapping=[50001] + [1]*50001 + [0] + [n for i in range(1,50001) for n in (1,8*i+4,1,1,0,9)] + [2, 1,1,1,0,9, 32,1,1,0,1,0,9]'
	ok prof-cover --type func,branch -b program profile
	includes '/src/a.c func 1 - 3 f'
}

@test "mapping: paths are joined and cleaned as llvm-cov does" {
	local unit
	need_llvm 22 llvm-cov
	for unit in 7:/src/x 7:/ 7: 7:../.. 7://host/a 5:/src; do
		program "version=${unit%:*}" \
			"files=['${unit#*:}','a.c','./b//c.c','../../../d.c','e/../f/./g.c','/h/../i.c','j/']" \
			'mapping=[7,1,0,2,3,4,5,6, 0] + [1, 1,1,1,0,9]*7'
		ok prof-cover --format lcov -b program profile
		same "$(grep ^SF <<<"$output")" \
			"$(llvm 22 llvm-cov export -format=lcov -instr-profile profile program | grep ^SF)"
	done
}

@test "mapping: a condition in a macro belongs to the innermost decision around it" {
	# a && g(M || c), where M is a macro for b. The outer decision has bits 0 to 2, and the inner
	# 3 to 5. All of the inner ran, and none of the outer.
	program 'mapping=[2,1,1, 0, 7, 1,1,1,0,40, 40,3,2,0,2,0,30, 48,1,1,1,2,0,0,2,0,3,
		48,1,1,2,0,0,0,7,0,30, 40,6,2,0,9,0,20, 12,0,9,0,10, 48,1,1,2,0,0,0,14,0,20,
		2, 1,5,1,0,2, 48,1,1,1,0,2,0,1,0,2]'
	put f 1 1 3 \$1 0x38 >profile
	ok prof-cover --format report --mcdc -b program profile
	same "$(awk '$1 == "TOTAL" { print $14, $15 }' <<<"$output")" '4 2'
}
