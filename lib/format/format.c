#include "format/format.h"

#include "base/compressor.h"
#include "base/decompress.h"
#include "base/number.h"
#include "format/heap/raw.h"
#include "format/heap/yaml_read.h"
#include "format/instr/indexed.h"
#include "format/instr/indexed_read.h"
#include "format/instr/proftext_read.h"
#include "format/instr/raw.h"
#include "format/instr/raw_part.h"
#include "format/ondisk/raw_stream.h"
#include "format/sample/binary.h"
#include "format/sample/binary_read.h"
#include "format/sample/gcov.h"
#include "format/sample/gcov_read.h"
#include "format/sample/text_read.h"
#include "lines/fields.h"
#include "lines/parse.h"
#include "object/kinds.h"

enum { MAGIC_LEN = 12, STUBS_LEN = 64, LONGEST_PREAMBLE = 64 << 20 };

/* Takes the next line that is neither empty nor a comment. It is empty at the end. */
static struct bytes take_content_line(struct bytes *text)
{
	while (text->len) {
		const unsigned char *newline = memchr(text->data, '\n', text->len);
		size_t len = newline ? (size_t)(newline - text->data) : text->len;
		struct bytes line = trim_blanks(bare_line(bytes_of(text->data, len)));

		*text = bytes_after(*text, len + (newline != NULL));
		if (line.len && line.data[0] != '#')
			return line;
	}
	return *text;
}

/* A pipe of lines must not wait for its second one, so the first has to decide. */
static bool is_tabbed_record(struct bytes line)
{
	return line_has_type(line) && memchr(line.data, '\t', line.len);
}

static bool probe_empty(struct bytes start)
{
	return start.len == 0;
}

static bool probe_extbinary(struct bytes start)
{
	struct cursor c = cursor_over(start);

	return cursor_uleb(&c, "") == (SAMPLE_MAGIC | BINARY_EXTENSIBLE);
}

static bool probe_compact(struct bytes start)
{
	struct cursor c = cursor_over(start);

	return cursor_uleb(&c, "") == (SAMPLE_MAGIC | BINARY_COMPACT);
}

static bool probe_gcc(struct bytes start)
{
	return gcov_version(start) == GCOV_VERSION_1 || gcov_version(start) == GCOV_VERSION_2;
}

static bool probe_gcov(struct bytes start)
{
	return bytes_start_with(start, GCOV_MAGIC "*") ||
	       (bytes_start_with(start, GCOV_MAGIC) &&
		memchr(start.data, 0, (size_t)min_u64(start.len, MAGIC_LEN)));
}

static bool probe_proftext(struct bytes start)
{
	struct bytes first = take_content_line(&start);
	uint64_t hash;

	if (!first.len || starts_heap_yaml(first) || is_tabbed_record(first))
		return false;
	struct bytes second = take_content_line(&start);

	return (first.data[0] == ':' && !line_has_type(first)) ||
	       (second.len && (parse_decimal(second, &hash) || parse_hash(second, &hash)));
}

static bool probe_yaml(struct bytes start)
{
	return starts_heap_yaml(take_content_line(&start));
}

static bool probe_sample_text(struct bytes start)
{
	struct bytes first = take_content_line(&start);

	return first.len && !line_has_type(first) && starts_sample_text(first);
}

/* Lines are the text that is nothing else. */
static bool probe_lines(struct bytes start)
{
	return start.len != 0;
}

static int read_nothing(const struct reading *reading)
{
	(void)reading;
	return 0;
}

static int read_lines(const struct reading *reading)
{
	return lines_read(reading->in, reading->sink, reading->ids);
}

/* clang-format off */
/*        constant              name          family           any    text   checks first */
#define EACH_FORMAT(X)                                                                             \
	X(empty_format,         "empty",      FAMILY_COUNTERS, true,  false, true,                 \
	  probe_empty, read_nothing, describe_empty, NULL)                                         \
	X(raw_format,           "raw",        FAMILY_COUNTERS, false, false, true,                 \
	  raw_has_magic, raw_read, describe_raw, NULL)                                             \
	X(indexed_format,       "indexed",    FAMILY_COUNTERS, false, false, true,                 \
	  indexed_has_magic, indexed_read, describe_indexed, write_indexed)                        \
	X(proftext_format,      "proftext",   FAMILY_COUNTERS, false, true,  true,                 \
	  probe_proftext, proftext_read, describe_proftext, write_proftext)                        \
	X(heap_raw_format,      "rawheap",    FAMILY_HEAP,     false, false, true,                 \
	  heap_raw_has_magic, heap_raw_read, describe_raw_heap, NULL)                              \
	X(heap_yaml_format,     "yaml",       FAMILY_HEAP,     false, true,  true,                 \
	  probe_yaml, heap_yaml_read, describe_yaml, write_yaml)                                   \
	X(extbinary_format,     "extbinary",  FAMILY_SAMPLES,  false, false, false,                \
	  probe_extbinary, sample_binary_read, describe_extbinary, write_extbinary)                \
	X(compact_format,       "compact",    FAMILY_SAMPLES,  false, false, false,                \
	  probe_compact, sample_binary_read, describe_compact, NULL)                               \
	X(sample_binary_format, "binary",     FAMILY_SAMPLES,  false, false, false,                \
	  sample_binary_has_magic, sample_binary_read, describe_sample_binary, write_sample_binary)\
	X(sample_gcc_format,    "gcc",        FAMILY_SAMPLES,  false, false, false,                \
	  probe_gcc, sample_gcov_read, describe_gcc, write_gcc)                                    \
	X(sample_gcov_format,   "gcov",       FAMILY_SAMPLES,  false, false, false,                \
	  probe_gcov, sample_gcov_read, describe_gcov, NULL)                                       \
	X(sample_text_format,   "sampletext", FAMILY_SAMPLES,  false, true,  false,                \
	  probe_sample_text, sample_text_read, describe_sample_text, write_sample_text)            \
	X(lines_format,         "lines",      FAMILY_COUNTERS, true,  true,  false,                \
	  probe_lines, read_lines, describe_lines, NULL)
/* clang-format on */
#define DEFINE(constant, ...) const struct format constant = { __VA_ARGS__ };
#define ADDRESS(constant, ...) &(constant),
EACH_FORMAT(DEFINE)
const struct format *const formats[] = { EACH_FORMAT(ADDRESS) };
_Static_assert(sizeof((const void *[]){ EACH_FORMAT(ADDRESS) }) == sizeof formats,
	       "update FORMATS");

static bool find_format(struct bytes start, bool is_text, const struct format **format)
{
	for (size_t i = 0; i < FORMATS; i++) {
		if (formats[i]->is_text == is_text && formats[i]->probe(start)) {
			*format = formats[i];
			return true;
		}
	}
	return false;
}

/* Buffers the two lines that the probes of text look at. */
static int buffer_first_lines(struct input *in)
{
	for (size_t start = 0, searched = 0, found = 0; found < 2;) {
		struct bytes text = input_bytes(in);
		const unsigned char *newline =
			memchr(text.data + searched, '\n', text.len - searched);

		if (newline) {
			searched = (size_t)(newline - text.data) + 1;
			struct bytes whole = bytes_of(text.data + start, searched - start);
			struct bytes line = take_content_line(&whole);

			if (line.len && is_tabbed_record(line))
				break;
			found += line.len != 0;
			start = searched;
		} else if (in->at_end || text.len >= LONGEST_PREAMBLE) {
			break;
		} else {
			searched = text.len;
			if (input_fill(in) < 0)
				return -1;
		}
	}
	return 0;
}

/* Some magic numbers are plain text, which a function may be named like. */
static bool starts_with_printed_line(struct bytes start)
{
	size_t end = find_field_end(start);

	return end && end < start.len && start.data[end] == '\t' && line_has_type(start);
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

static bool is_binary_stray(struct bytes start)
{
	const struct format *format;

	return binary_stray(start) && !compressor_of(start) && !starts_with_printed_line(start) &&
	       !find_format(start, false, &format) && !is_cut_magic(bytes_of(start.data, 1));
}

int unwrap_input(struct input *in)
{
	enum { MOST_LAYERS = 4 };

	for (int layers = 0; input_fill_to(in, MAGIC_LEN) == 0; layers++) {
		if (!compressor_of(input_bytes(in)) || starts_with_printed_line(input_bytes(in)))
			return 0;
		if (layers == MOST_LAYERS)
			return damage_in_file(in, "compressed more than 4 times over");
		if (decompress_input(in, is_binary_stray) < 0)
			break;
	}
	return -1;
}

const struct stray *suspect_stray(const struct input *in, const struct format *format)
{
	struct bytes text = input_bytes(in);

	if (!format->is_text || starts_with_printed_line(text))
		return NULL;
	struct bytes first = take_content_line(&text);

	return text_stray(first, take_content_line(&text), format == &lines_format);
}

int detect_format(struct input *in, const struct format **format)
{
	if (input_fill_to(in, MAGIC_LEN) < 0)
		return -1;
	struct bytes start = input_bytes(in);

	if (start.len && starts_with_printed_line(start)) {
		*format = &lines_format;
		return 0;
	}
	if (find_format(start, false, format))
		return 0;
	/* The first raw profiles of a stream may have been cut within their magic numbers. */
	while (is_cut_magic(bytes_of(start.data, 1)) && start.len < STUBS_LEN && !in->at_end) {
		if (input_fill(in) < 0)
			return -1;
		start = input_bytes(in);
	}
	struct bytes rest = after_stubs(start);

	if (raw_has_magic(rest) || heap_raw_has_magic(rest)) {
		*format = raw_has_magic(rest) ? &raw_format : &heap_raw_format;
		return 0;
	}
	if (is_cut_magic(start))
		return damage_at(
			in, 0,
			"truncated in the magic number: %zu bytes found, at least %d expected",
			start.len, start.len < 8 ? 8 : 9);
	bool is_binary = memchr(start.data, 0, (size_t)min_u64(start.len, 8));

	if ((is_binary ? input_fill_to(in, STRAY_HEADER_SIZE) : buffer_first_lines(in)) < 0)
		return -1;
	start = input_bytes(in);
	if (binary_stray(start))
		return refuse_stray(in, binary_stray(start));
	if (refuse_wrapped_input(in) < 0)
		return -1;
	if (bytes_start_with(start, "\177ELF") || (is_binary && starts_like_program(start)))
		return damage_in_file(in, "a program, not a profile");
	if (is_binary)
		return damage_at(in, 0, "not a profile: unknown magic number");
	find_format(start, true, format);
	return 0;
}
