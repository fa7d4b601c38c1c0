# t/run appends one test for each t/unit/NAME.c, which calls "unit NAME".

bats_require_minimum_version 1.5.0

unit() {
	cd "$BATS_TEST_TMPDIR" || return
	run -0 "$PROF_BUILD/t/unit/$1" "$PROF_SOURCE/t/data"
	[ -z "$output" ]
}
