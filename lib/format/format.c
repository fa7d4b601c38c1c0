#include "format/format.h"

#include "base/number.h"
#include "base/wrapped.h"
#include "format/heap/raw.h"
#include "format/heap/yaml_read.h"
#include "format/instr/indexed.h"
#include "format/instr/raw.h"
#include "format/sample/read.h"
#include "lines/fields.h"
#include "lines/parse.h"

enum { MAGIC_LEN = 12, LONGEST_PREAMBLE = 64 << 20 };

/* Looks at lines without consuming them. The buffer may move, so these are positions. */
struct peek {
	struct input *in;
	size_t start, searched;
};

/* The next line that is neither empty nor a comment; it lasts until the next call. */
static int peek_line(struct peek *peek, struct bytes *line)
{
	for (;;) {
		struct bytes text = input_bytes(peek->in);
		const unsigned char *newline =
			memchr(text.data + peek->searched, '\n', text.len - peek->searched);
		size_t end = newline ? (size_t)(newline - text.data) : text.len;

		if (!newline && !peek->in->at_end && text.len < LONGEST_PREAMBLE) {
			peek->searched = end;
			if (input_fill(peek->in) < 0)
				return -1;
			continue;
		}
		*line = trim_blanks(
			bare_line(bytes_of(text.data + peek->start, end - peek->start)));
		peek->start = peek->searched = end + (newline != NULL);
		if (line->len && line->data[0] != '#')
			return 1;
		if (!newline)
			return 0;
	}
}

static int detect_text(struct input *in, enum format *format)
{
	struct peek peek = { in, 0, 0 };
	struct bytes line;
	uint64_t number;
	int status = peek_line(&peek, &line);

	*format = FORMAT_LINES;
	if (status <= 0)
		return status;
	bool may_be_lines = line_has_type(line);

	if (starts_heap_yaml(line)) {
		*format = FORMAT_HEAP_YAML;
		return 0;
	}
	if (line.data[0] == ':' && !may_be_lines) {
		*format = FORMAT_PROFTEXT;
		return 0;
	}
	/* A pipe of lines must not wait for its second one. */
	if (may_be_lines && memchr(line.data, '\t', line.len))
		return 0;
	if (!may_be_lines && starts_sample_text(line))
		*format = FORMAT_SAMPLE_TEXT;
	status = peek_line(&peek, &line);
	if (status > 0 && (parse_decimal(line, &number) || parse_hash(line, &number)))
		*format = FORMAT_PROFTEXT;
	return status < 0 ? -1 : 0;
}

/* Some magic numbers are plain text, which a function may be named like. */
static bool starts_with_printed_line(struct bytes start)
{
	size_t end = find_field_end(start);

	return end && end < start.len && start.data[end] == '\t' && line_has_type(start);
}

static bool looks_binary(struct bytes start)
{
	return memchr(start.data, 0, (size_t)min_u64(start.len, 8)) != NULL;
}

/* Is this the start of one of LLVM's magic numbers, and nothing more? */
static bool is_cut_magic(struct bytes start)
{
	static const char *const magics[] = { "\x81rforpl\xff",
					      "\x81Rforpl\xff",
					      "\x81rforpm\xff",
					      "\xfflprofi\x81",
					      "\xfflprofr\x81",
					      "\xfflprofR\x81",
					      "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53",
					      "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53",
					      "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53" };

	for (size_t i = 0; i < COUNT_OF(magics); i++)
		if (start.len < strlen(magics[i]) &&
		    bytes_equal(start, bytes_of(magics[i], start.len)))
			return true;
	return false;
}

int detect_format(struct input *in, enum format *format)
{
	while (input_bytes(in).len < MAGIC_LEN && !in->at_end)
		if (input_fill(in) < 0)
			return -1;
	struct bytes start = input_bytes(in);

	if (start.len == 0)
		*format = FORMAT_EMPTY;
	else if (starts_with_printed_line(start))
		*format = FORMAT_LINES;
	else if (raw_has_magic(start))
		*format = FORMAT_RAW;
	else if (indexed_has_magic(start))
		*format = FORMAT_INDEXED;
	else if (heap_raw_has_magic(start))
		*format = FORMAT_HEAP_RAW;
	else if (sample_binary_has_magic(start))
		*format = FORMAT_SAMPLE_BINARY;
	else if (bytes_start_with(start, GCOV_MAGIC "*") ||
		 (bytes_start_with(start, GCOV_MAGIC) &&
		  memchr(start.data, 0, (size_t)min_u64(start.len, 12))))
		*format = FORMAT_SAMPLE_GCOV;
	else if (is_cut_magic(start))
		return damage_at(
			in, 0,
			"truncated in the magic number: %zu bytes found, at least %d expected",
			start.len, start.len < 8 ? 8 : 9);
	else if (refuse_wrapped_input(in) < 0)
		return -1;
	else if (bytes_start_with(start, "\177ELF"))
		return damage_in_file(in, "a program, not a profile");
	else if (looks_binary(start))
		return damage_at(in, 0, "not a profile: unknown magic number");
	else
		return detect_text(in, format);
	return 0;
}
