# Shared by the heap*.bats files: `load ../heap`, after `load ../helpers`.
# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the tests use these variables; helpers.bash sets the others

HEAP=$DATA/memprof
BASIC=$HEAP/llvm-22/basic
ARCHIVE=_Z12make_archivev
BUFFER=_Z11make_bufferi
SCRATCH=_Z12make_scratchv

need_symbolizer() {
	need_llvm 22 llvm-symbolizer
	export LLVM_SYMBOLIZER=$llvm_tool
}

# Bytes of an indexed file

# section_of FILE: the offset of the heap section.
section_of() { le "$1" 40 8; }

# heap_word FILE N: word N of the section's header.
heap_word() { le "$1" $(($(section_of "$1") + 8 * $2)) 8; }

# versions_of FILE: the container's version and the MemProf version. Version 0 starts with an offset instead.
versions_of() {
	local word
	word=$(heap_word "$1" 0)
	echo "v$(version_of "$1") V$((word < 24 ? word : 0))"
}

# schema_of FILE: the ids of the fields, sorted.
schema_of() {
	local version start before=(24 32 48 32 92)
	version=$(versions_of "$1")
	start=$(($(section_of "$1") + before[${version#*V}]))
	od -An -v -tu1 -j $((start + 8)) -N $((8 * $(le "$1" "$start" 1))) "$1" |
		awk '{ for (i = 1; i <= NF; i += 8) print $i }' | sort -n | xargs
}

# Facts: the records of a heap profile, sorted, so that LLVM's listings and lines can be compared.
#
#   TAG FUNCTION alloc STACK FIELD=VALUE...    once for each copy in the function's record
#   TAG FUNCTION callsite STACK                these and the rest only once
#   TAG FUNCTION callee STACK FUNCTION
#   TAG SYMBOL-OR-HASH count|at|cold [VALUE]
#
# Functions are hashes and stacks start at the innermost frame. An input line "TAG vtname" sets the
# tag, so that one pass can take many files. The field AccessHistogram is a pointer, and left out.

# shellcheck disable=SC2016 # awk's
AWK_HEAP='
function once(fact) { if (!said[tag, fact]++) print tag, fact }
function fields(    i, s) {
	for (i = 1; i <= FIELDS; i++)
		if (FIELD[i] in value)
			s = s " " FIELD[i] "=" value[FIELD[i]]
	split("", value)
	return s
}
BEGIN {
	tag = "-"
	FIELDS = split("AllocCount TotalAccessCount MinAccessCount MaxAccessCount TotalSize MinSize MaxSize " \
		"AllocTimestamp DeallocTimestamp TotalLifetime MinLifetime MaxLifetime AllocCpuId DeallocCpuId " \
		"NumMigratedCpu NumLifetimeOverlaps NumSameAllocCpu NumSameDeallocCpu DataTypeId TotalAccessDensity " \
		"MinAccessDensity MaxAccessDensity TotalLifetimeAccessDensity MinLifetimeAccessDensity " \
		"MaxLifetimeAccessDensity AccessHistogramSize AccessHistogramValues", FIELD)
}'

# memory_facts [FILE...]: an independent reader of `llvm-profdata show --memory`, for raw and indexed files.
# shellcheck disable=SC2153 # AWK_HEX is in helpers.bash
memory_facts() {
	awk "$AWK_HEAP$AWK_HEX"'
	function hash(text) {
		if (text ~ /^0x/)
			return "0x" substr("0000000000000000", length(text) - 1) tolower(substr(text, 3))
		return text in hashed ? hashed[text] : hashed[text] = hex(text)
	}
	function frame(guid, line, column, inlined) {
		stack = stack (stack == "" ? "" : ",") hash(guid) ":" line "/" column (inlined ? "i" : "")
	}
	function finish() {
		if (stack != "" && part == "AllocSites:")
			print tag, owner, "alloc", stack fields()
		else if (stack != "")
			once(owner " callsite " stack)
		stack = ""
	}
	$2 == "vtname" { finish(); tag = $1; part = ""; next }
	# The listing of a raw file does not show where a call site ends, but only its last frame is not inlined.
	/^    -$/ && (part == "AllocSites:" || stack !~ /i$/) || /^ *- (- |Callstack:|Frames:)/ { finish() }
	{ gsub(/[][{},]| -( |$)/, " "); gsub(/ - /, " ") }
	$1 ~ /^(Function)?GUID:$/ { finish(); owner = hash($2); next }
	$1 ~ /^(AllocSites|CallSites|DataAccessProfiles|KnownColdSymbols):$/ { finish(); part = $1; next }
	$1 == "Function:" && NF > 2 { frame($2, $4, $6, $8 == "true"); next }
	$1 == "Inline:" { frame(value["Function"], value["LineOffset"], value["Column"], $2 == 1); next }
	$1 == "CalleeGuids:" { for (i = 2; i <= NF; i++) once(owner " callee " stack " " hash($i)); next }
	$1 == "Symbol:" { owner = $2 }
	$1 == "Hash:" { owner = hash($2) }
	$1 == "AccessCount:" { once(owner " count " $2) }
	$1 == "Line:" { once(owner " at " value["FileName"] ":" $2) }
	$1 == "KnownColdStrHashes:" { for (i = 2; i <= NF; i++) once(hash($i) " cold"); next }
	part == "KnownColdSymbols:" && NF == 1 && $1 != "..." { once($1 " cold") }
	$1 ~ /:$/ && NF > 1 {
		key = substr($1, 1, length($1) - 1)
		value[key] = $2
		for (i = 3; i <= NF; i++)
			value[key] = value[key] "/" $i
	}
	END { finish() }' "$@" | sort
}

# heap_facts: the facts in the lines on standard input, which are filed as prof-lines(5) says.
heap_facts() {
	local name lines
	lines=$(cat)
	{
		awk '$2 ~ /^(alloc|callsite)$/ {
			for (n = split($1 "," $3, frame, ","); n > 0; n--) {
				sub(/:[^:]*$/, "", frame[n])
				name[frame[n]]
			}
			for (n = 6; $2 == "callsite" && n <= NF; n++)
				name[$n]
		}
		END { for (n in name) if (n !~ /^(0x|\.$)/) print n }' <<<"$lines" |
			while read -r name; do
				echo "$name hash $(md5 "$name")"
			done
		put "$lines"
	} | awk "$AWK_HEAP"'
	function hash(name) { return name in hashed ? hashed[name] : name }
	function join(from, to,    s) {
		for (s = frame[from]; from < to;)
			s = s "," frame[++from]
		return s
	}
	function group_end(i) {
		while (i < depth && frame[i] ~ /i$/)
			i++
		return i
	}
	function call_sites(    from, to, i) {
		for (from = 1; from <= depth; from = to + 1)
			for (i = to = group_end(from); i >= from && i > 1; i--)
				once(owner[i] " callsite " join(from, to))
	}
	$2 == "hash" { hashed[$1] = $3 }
	$2 == "vtname" { tag = $1 }
	$2 ~ /^(alloc|callsite)$/ {
		depth = split($3, written, ",")
		for (i = 1; i <= depth; i++) {
			match(text = written[depth + 1 - i], /:[^:]*$/)
			name = substr(text, 1, RSTART - 1)
			owner[i] = hash(name == "." ? $1 : name)
			frame[i] = owner[i] substr(text, RSTART)
		}
		stack = join(1, depth)
		only = $4 ~ /(^|,)only(,|$)/
		owner[1] = hash($1)
		owners = only ? 1 : group_end(1)
	}
	$2 == "alloc" {
		for (n = split($4, trait, ","); n > 0; n--)
			if (split(trait[n], pair, "=") == 2)
				value[pair[1]] = pair[2]
		split("1 5 10 23", id)
		for (i = 1; i <= 4; i++)
			if ($(4 + i) ~ /^[0-9]/)
				value[FIELD[id[i]]] = $(4 + i)
		text = fields()
		for (i = 1; i <= owners; i++)
			print tag, owner[i], "alloc", stack text
		if (!only)
			call_sites()
	}
	$2 == "callsite" {
		for (i = 1; i <= owners; i++) {
			once(owner[i] " callsite " stack)
			for (n = 6; n <= NF; n++)
				once(owner[i] " callee " stack " " hash($n))
		}
	}
	{ datum = $1 == "-" ? $3 : $1 }
	$2 ~ /^(access|literal)$/ {
		once(datum " count " $5)
		for (n = 6; n <= NF; n++)
			once(datum " at " $n)
	}
	$2 ~ /^cold(data|literal)$/ { once(datum " cold") }' | sort
}

# shown FILE: the facts that LLVM 22 reads in an indexed file.
shown() { llvm 22 llvm-profdata show --memory "$1" | memory_facts -; }

# Filters of facts

four_fields() {
	awk '$3 == "alloc" {
		line = $1 " " $2 " " $3 " " $4
		for (i = 5; i <= NF; i++)
			if ($i ~ /^(AllocCount|TotalSize|TotalLifetime|TotalLifetimeAccessDensity)=/)
				line = line " " $i
		$0 = line
	} 1' | sort
}

no_histograms() { sed 's/ AccessHistogramValues=.*//' | sort; }

# fields_as_in FACTS: keep the fields that the same tag has in that file.
fields_as_in() {
	awk '
	NR == FNR { for (i = 5; i <= NF; i++) wanted[$1, substr($i, 1, index($i, "="))]; next }
	$3 != "alloc" { print; next }
	{
		line = $1 " " $2 " " $3 " " $4
		for (i = 5; i <= NF; i++)
			if (($1, substr($i, 1, index($i, "="))) in wanted)
				line = line " " $i
		print line
	}' "$1" - | sort
}
