# Following the console blocks of the guide at $PAGE.

# part commands|shown [HEADING]: of the console blocks, or only of the one under that heading.
part() {
	awk -v want="$1" -v only="${2-}" '
	/^```/ { inside = $0 == "```console"; next }
	!inside && /^#/ { heading = $0; sub(/^#* /, "", heading) }
	!inside || (only != "" && heading != only) { next }
	/^[$>] / { if (want == "commands") print substr($0, 3); next }
	want == "shown"' "$PAGE"
}

follow() { bash -eu -o pipefail -c "$(part commands "$@")" 2>&1; }
