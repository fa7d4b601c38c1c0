#!/usr/bin/env bats
# How the functions of a program find their counters in a profile.
# shellcheck disable=SC2016 # the quoted programs are awk's

load ../helpers

FLOW=$DATA/coverage/flow-22

# edited AWK: the lines of flow's run, after that program has seen each.
edited() { prof-decode "$FLOW/run.profraw" | awk -v OFS='\t' "$1"' { print }'; }

# calls_of NAME: leave in $output the count of that function's row.
calls_of() { output=$(awk -v name="$1" '$2 == "func" && $6 == name { print $5 }' <<<"$output"); }

@test "counts: a name may be known only by its hash" {
	edited "\$1 == \"scan\" { \$1 = \"$(md5 scan)\" }" >lines
	prof-cover -b "$FLOW/program" --format lcov lines | cmp - "$FLOW/expected.lcov"
}

@test "counts: a function with too few counters is left out, and named" {
	edited '$1 == "scan" { print $1, $2, $3, $4, $5; next }' >lines
	warns 'left out 1 function *scan' prof-cover -b "$FLOW/program" lines
	calls_of scan
	prints
}

@test "counts: of several lengths of counters, the one that fits is taken, with a warning" {
	edited '$1 == "scan" { print $1, $2, $3, $4, 50; print $1, $2, $3, $4, 70, 0, 0, 0, 0 }' >lines
	warns 'number of counters of scan: only those that have 4' prof-cover -b "$FLOW/program" --format lcov lines
	same "$output" "$(<"$FLOW/expected.lcov")"
}

@test "counts: the mark of a hot function is no count" {
	put ':fe' scan $((0x0c911aa6f9052227)) 4 "$MAX" 0 0 0 >hot.proftext
	warns 'scan is marked hot or warm' prof-cover -b "$FLOW/program" hot.proftext
	calls_of scan
	prints 0
}

@test "counts: another hash that llvm-cov overlooks for its bit 60 is named" {
	edited '$1 == "scan" { sub(/^0x0/, "0x1", $3) }' >lines
	warns 'scan has another hash in the profile, and is shown as not run' prof-cover -b "$FLOW/program" lines
	calls_of scan
	prints 0
}

@test "counts: IR-level and sample profiles are refused" {
	put ':ir' scan 1 1 5 >ir.proftext
	refuses '*an IR-level profile (-fprofile-generate) has no source coverage*' prof-cover -b "$FLOW/program" ir.proftext
	put 'scan:10:1' ' 1: 10' >samples
	refuses '*a sample profile has no source coverage*' prof-cover -b "$FLOW/program" samples
}
