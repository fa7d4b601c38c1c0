# Shared by the tests of prof-cover, after the helpers.
# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the tests use these variables, and set $output

CASES=$DATA/coverage
FLOW=(-b "$CASES/flow-22/program" "$CASES/flow-22/run.profraw")

# cover CASE OPTION...
cover() { prof-cover -b "$CASES/$1/program" "$CASES/$1/run.profraw" "${@:2}"; }

# rows_of_lcov: the rows that say what the lcov on standard input says, in their order.
rows_of_lcov() {
	awk -v OFS='\t' '
	{ key = $0; sub(/:.*/, "", key); split(substr($0, length(key) + 2), f, ",") }
	key == "SF" { path = f[1] }
	key == "FN" { start[f[2]] = f[1] }
	key == "DA" { print path, 1, "line", f[1], "-", f[2] }
	key == "BRDA" { print path, 2, "branch", f[1], f[2] "/" f[3], f[4] == "-" ? 0 : f[4] }
	key == "FNDA" { print path, 3, "func", start[f[2]], "-", f[1], f[2] }' |
		sort -s -k 1,1 -k 2,2n -k 4,4n -k 7,7 | cut -f 1,3-
}

# total: the figures of the TOTAL in $output.
total() { awk '$1 == "TOTAL" { $1 = ""; print substr($0, 2) }' <<<"$output"; }
