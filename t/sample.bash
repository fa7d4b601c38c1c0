# Shared by the tests of sample profiles: `load ../sample`, after `load ../helpers`.
# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the tests use these variables; helpers.bash sets the others

SAMPLE=$DATA/sample
S22=$SAMPLE/llvm-22
CALC=$S22/calc.extbinary.prof
VENDOR=$SAMPLE/trouble/sample-symbol-list.afdo

# Section types
SUMMARY=1 NAMES=2 SYMBOLS=3 OFFSETS=4 PROFILES=32

# Bytes of a binary file

# encoding_of FILE
encoding_of() {
	case $(le "$1" 0 1) in
	255) echo binary ;;
	132) echo extbinary ;;
	*) echo other ;;
	esac
}

# sections_of FILE: the types in the section header table.
sections_of() {
	od -An -v -tu1 -j 18 -N $((32 * $(le "$1" 10 8))) "$1" | awk 'NR % 2 { print $1 }' | xargs
}

# entry_of FILE TYPE: the offset of the table's entry, which has type, flags, offset and size.
entry_of() {
	local type at=18
	for type in $(sections_of "$1"); do
		[ "$type" != "$2" ] || break
		at=$((at + 32))
	done
	echo "$at"
}

# section_flags FILE TYPE: bits 32 and up.
section_flags() { le "$1" $(($(entry_of "$1" "$2") + 12)) 4; }
section_start() { le "$1" $(($(entry_of "$1" "$2") + 16)) 8; }
section_size() { le "$1" $(($(entry_of "$1" "$2") + 24)) 8; }

# section FILE TYPE: the payload.
section() {
	local start
	start=$(section_start "$1" "$2")
	head -c $((start + $(section_size "$1" "$2"))) "$1" | tail -c +$((start + 1))
}

# copy FROM TO: a copy that can be written.
copy() { cat "$1" >"$2"; }

# without_offsets FROM TO: a copy that lacks the function offset table, which must end the file.
without_offsets() {
	head -c "$(section_start "$1" "$OFFSETS")" "$1" >"$2"
	poke "$2" $(($(entry_of "$2" "$OFFSETS") + 24)) '\0'
}

# repeat N FORMAT
repeat() { awk -v n="$1" 'BEGIN { while (n-- > 0) print "x" }' | xargs printf "$2%.0s"; }

# LLVM's view

# profdata RELEASE ARGUMENT...
profdata() { llvm "$1" llvm-profdata merge --sample "${@:2}"; }

# listing RELEASE ARGUMENT...: LLVM's text, without the warning that it has no symbol list.
listing() { profdata "$1" --text -o - "${@:2}" 2> >(grep -v 'Symbol list is not empty' >&2); }

# symbols_in FILE: the symbol list, as LLVM 22 reads it.
symbols_in() { llvm 22 llvm-profdata show --sample --show-prof-sym-list "$1" | sed '1,/Dump profile symbol list/d'; }

# Facts: sorted lines that have a tag in front, and no trait but the node's attributes.

# listing_facts [tag=TAG] FILE...: an independent reader of LLVM's text.
listing_facts() {
	awk "$AWK_HEX"'
	function spell(name) {
		if (name ~ /^[0-9]+$/)
			return name in hashed ? hashed[name] : hashed[name] = hex(name)
		gsub(/ /, "%20", name)
		gsub(/,/, "%2C", name)
		return name
	}
	function place(text) { sub(/\./, "/", text); return text }
	# Take ":NUMBER" off the end of the line.
	function last_number(    number) {
		match(rest, /:[0-9]+$/)
		number = substr(rest, RSTART + 1)
		rest = substr(rest, 1, RSTART - 1)
		return number
	}
	function fact(node, type, text) { holder[++facts] = node; kind[facts] = type; detail[facts] = text }
	function targets(type,    name) {
		for (rest = rest " "; match(rest, /:[0-9]+ /); rest = substr(rest, RSTART + RLENGTH)) {
			name = spell(substr(rest, 1, RSTART - 1))
			fact(at[depth], type, location " " substr(rest, RSTART + 1, RLENGTH - 2) " " name)
		}
	}
	function node(up, text) { at[depth + 1] = ++nodes; parent[nodes] = up; frame[nodes] = text; attr[nodes] = 0; sum[nodes] = "" }
	function finish(    i, n, line, said) {
		for (n = 1; n <= nodes; n++)
			stack[n] = (parent[n] ? stack[parent[n]] : "") frame[n] sum[n]
		for (i = 1; i <= facts; i++) {
			n = holder[i]
			line = owner " " kind[i] " " stack[n] " " (kind[i] == "sample" ? attr[n] " " : "") detail[i]
			# LLVM prints some vtable counts twice.
			if (!said[line]++)
				print line
		}
		nodes = facts = 0
	}
	BEGIN { tag = "-" }
	{ match($0, /^ */); depth = RLENGTH; rest = substr($0, depth + 1) }
	depth == 0 {
		finish()
		head = last_number()
		total = last_number()
		context = ""
		if (rest ~ /^\[/) {
			count = split(substr(rest, 2, length(rest) - 2), caller, " @ ")
			for (c = 1; c < count; c++) {
				split(caller[c], part, ":")
				context = context spell(part[1]) ":" place(part[2]) ","
			}
			rest = caller[count]
		}
		owner = tag " " spell(rest)
		node(0, context ".")
		fact(nodes, "sample", total " " head)
		next
	}
	$1 == "!CFGChecksum:" && $2 != 0 { sum[at[depth]] = "#" $2 }
	$1 == "!Attributes:" { attr[at[depth]] = $2 }
	$1 ~ /^!/ { next }
	{ location = place(substr($1, 1, length($1) - 1)); rest = substr(rest, length($1) + 2) }
	$2 ~ /^[0-9]+$/ {
		fact(at[depth], "line", location " " $2)
		rest = substr(rest, length($2) + 2)
		targets("call")
		next
	}
	$2 == "vtables" { rest = substr(rest, 9); targets("vcall"); next }
	{
		total = last_number()
		node(at[depth], ":" location "," spell(rest))
		fact(nodes, "sample", total " 0")
	}
	END { finish() }' "$@" | sort
}

# sample_facts [tag=TAG] FILE...: the same, from lines.
sample_facts() {
	awk 'BEGIN { tag = "-" }
	$2 == "sample" { $4 = match($4, /attr=[0-9]+/) ? substr($4, RSTART + 5, RLENGTH - 5) : 0 }
	$2 != "symbol" { $1 = $1; print tag, $0 }' "$@" | sort
}

# reads_as RELEASE FILE LISTING: that release finds the facts of the listing in the file.
reads_as() {
	listing_facts "$3" >want
	listing "$1" "$2" | listing_facts - >got
	agree want got
}

# traits_are TRAITS FILE...: every sample line of the merged files has just these, apart from its attributes.
traits_are() {
	same "$(prof-merge "${@:2}" | awk '$2 == "sample" { sub(/,attr=.*/, "", $4); print $4 }' | sort -u)" "$1"
}
