#!/usr/bin/env bats
# No new option takes an abbreviation from one of release 0.1.

load ../helpers

# For each option, the shortest start that was its own, and any longer one that another has now.
starts() {
	"$1" --help | awk -v released="${*:2}" '
		/^  --/ { today[$1] = NF > 1 && substr($0, length($1) + 4, 1) != " " }
		function fits(names, start,   name, count) {
			for (name in names) count += index(name, start) == 1
			return count
		}
		END {
			for (i = split(released, list); i; i--) old[list[i]]
			for (name in old)
				for (len = 3; len <= length(name); len++) {
					start = substr(name, 1, len)
					if (fits(old, start) == 1 && (!seen[name]++ || fits(today, start) > 1))
						print start (today[name] ? "" : "=x"), name
				}
		}'
}

@test "abbreviations: each that named one released option still does" {
	local tool options start name
	while read -r tool options; do
		starts "$tool" "$options" | while read -r start name; do
			"$tool" "$start" </dev/null 2>&1 | sed -n "1s/^$tool: \\([^ ]*\\) .* argument$/\\1/p" >>got || :
			put "$name" >>want
		done
	done <"$DATA/options/released.txt"
	[ -s want ]
	diff want got
}
