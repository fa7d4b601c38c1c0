#include "format/instr/raw_part.h"

#include <inttypes.h>

#define MAGIC_64 0xff6c70726f667281
#define MAGIC_32 0xff6c70726f665281

enum header_field {
	BUILD_IDS_SIZE,
	FUNCTIONS,
	PAD_BEFORE_COUNTERS,
	COUNTERS,
	PAD_AFTER_COUNTERS,
	BITMAP_BYTES,
	PAD_AFTER_BITMAPS,
	UNIFORM_COUNTERS,
	PAD_AFTER_UNIFORM,
	UNIFORM_DELTA,
	NAMES_SIZE,
	COUNTERS_DELTA,
	BITMAP_DELTA,
	NAMES_DELTA,
	VTABLES,
	VTABLE_NAMES_SIZE,
	LAST_VALUE_KIND,
	HEADER_FIELDS
};

/* The first version that has each field. They stand in this order, 8 bytes each. */
static const uint8_t header_since[HEADER_FIELDS] = {
	[BUILD_IDS_SIZE] = 7,     [PAD_BEFORE_COUNTERS] = 5, [PAD_AFTER_COUNTERS] = 5,
	[BITMAP_BYTES] = 9,       [PAD_AFTER_BITMAPS] = 9,   [UNIFORM_COUNTERS] = 11,
	[PAD_AFTER_UNIFORM] = 11, [UNIFORM_DELTA] = 11,      [BITMAP_DELTA] = 9,
	[VTABLES] = 10,           [VTABLE_NAMES_SIZE] = 10,
};

/*
 * A function record is two hashes, then pointers, then smaller numbers. Versions 9 and 11 each add
 * a pointer, and 10 a kind of value.
 */
static inline struct record_format record_format(unsigned version, bool wide)
{
	unsigned pointer = wide ? 8 : 4;
	struct record_format format = { .counters = 16, .value_kinds = version >= 10 ? 3 : 2 };
	unsigned end = format.counters;

	format.uniform = version >= 11 ? (uint8_t)(end += pointer) : 0;
	format.bitmap = version >= 9 ? (uint8_t)(end += pointer) : 0;
	format.address = (uint8_t)(end += pointer);
	format.counter_count = (uint8_t)(end += 2 * pointer); /* after that of the values */
	format.sites = (uint8_t)(end += 4);
	end += version >= 10 ? 8 : 4;
	format.bitmap_len = version >= 9 ? (uint8_t)end : 0;
	end += version >= 9 ? 4 : 0;
	format.size = (uint8_t)(end + padding_of(end));
	return format;
}

struct record_format raw_record_format(unsigned version, bool wide)
{
	return record_format(version, wide);
}

static bool is_magic(uint64_t word)
{
	return word == MAGIC_64 || word == MAGIC_32;
}

bool raw_has_magic(struct bytes start)
{
	return start.len >= 8 &&
	       (is_magic(load_le64(start.data)) || is_magic(load_be64(start.data)));
}

bool raw_part_ends_at(struct cursor c)
{
	cursor_skip_zeros(&c);
	return cursor_left(&c) == 0 || raw_has_magic(bytes_of(section_start(&c), cursor_left(&c)));
}

static int read_version(struct raw_part *part, struct cursor *c, const struct input *in)
{
	struct bytes magic = cursor_bytes(c, 8, "the header");

	if (!c->missing && !raw_has_magic(magic))
		return damage_at(in, part->start,
				 "expected another raw profile or the end of the file");
	c->big_endian = part->big_endian = magic.len && is_magic(load_be64(magic.data));
	uint64_t word = cursor_u64(c, "the header");

	if (cursor_check(c, in) < 0)
		return -1;
	part->wide = load64(magic.data, part->big_endian) == MAGIC_64;
	part->version = (uint32_t)word;
	if (part->version < OLDEST_RAW || part->version > NEWEST_RAW)
		return damage_at(in, part->start + 8,
				 "unknown raw version %u; versions %d to %d are known",
				 part->version, OLDEST_RAW, NEWEST_RAW);
	part->traits.flags = (uint32_t)(word >> 32) & ~FLAGS_OF_FILE;
	part->traits.source_version = raw_version_id(part->version);
	part->format = record_format(part->version, part->wide);
	return 0;
}

/*
 * Like cursor_section, but a section that is cut short keeps what there is of it, and the
 * sections after a cut still add to the size that is expected.
 */
static struct cursor take_section(struct cursor *c, uint64_t count, size_t size, uint64_t padding,
				  const char *field)
{
	uint64_t len = saturating_multiply(count, size);
	struct cursor section = { c->data, c->pos, c->pos, c->big_endian, NULL, 0 };

	if (c->missing)
		c->needed_end = saturating_add(c->needed_end, saturating_add(len, padding));
	else
		section.end += (size_t)min_u64(len, cursor_left(c));
	cursor_bytes(c, saturating_add(len, padding), field);
	return section;
}

static size_t vtable_size(const struct raw_part *part)
{
	return part->wide ? 24 : 16;
}

static void find_sections(struct raw_part *part, struct cursor *c, const uint64_t *header)
{
	part->build_ids = take_section(c, header[BUILD_IDS_SIZE], 1, 0, "the binary ids");
	part->records = take_section(c, header[FUNCTIONS], part->format.size,
				     header[PAD_BEFORE_COUNTERS], "the function records");
	part->counters = take_section(c, header[COUNTERS], raw_counter_size(part),
				      header[PAD_AFTER_COUNTERS], "the counters");
	part->bitmaps =
		take_section(c, header[BITMAP_BYTES], 1, header[PAD_AFTER_BITMAPS], "the bitmaps");
	part->uniform = take_section(c, header[UNIFORM_COUNTERS], 8, header[PAD_AFTER_UNIFORM],
				     "the uniform counters");
	part->names =
		take_section(c, header[NAMES_SIZE], 1, padding_of(header[NAMES_SIZE]), "the names");
	part->vtables = take_section(c, header[VTABLES], vtable_size(part), 0, "the vtables");
	part->vtable_names =
		take_section(c, header[VTABLE_NAMES_SIZE], 1, padding_of(header[VTABLE_NAMES_SIZE]),
			     "the vtable names");
	part->function_count = cursor_left(&part->records) / part->format.size;
	part->vtable_count = cursor_left(&part->vtables) / vtable_size(part);
}

/* Where record i points, within its section. UINT32_MAX stands for anything beyond. */
static inline uint32_t raw_offset(const struct raw_part *part, size_t i, size_t field,
				  uint64_t delta)
{
	uint64_t pointer = raw_pointer(part, raw_record(part, i) + field);
	uint64_t offset = pointer - delta + (part->relative ? i * part->format.size : 0);

	/* 64-bit Windows, like a 32-bit target, keeps only the low halves. */
	return (pointer | delta) >> 32 && offset >> 32 ? UINT32_MAX : (uint32_t)offset;
}

static inline __attribute__((always_inline)) struct raw_function
decode_function(const struct raw_part *part, size_t i)
{
	const struct record_format *format = &part->format;
	const unsigned char *record = raw_record(part, i);
	bool big = part->big_endian;
	struct raw_function function = {
		.name_hash = load64(record, big),
		.hash = load64(record + 8, big),
		.counters_at = raw_offset(part, i, format->counters, part->counters_delta),
		.counter_count = load32(record + format->counter_count, big),
		.bitmap_len = format->bitmap_len ? load32(record + format->bitmap_len, big) : 0,
	};

	function.sites[VALUE_ICALL] = load16(record + format->sites, big);
	function.sites[VALUE_MEMOP] = load16(record + format->sites + 2, big);
	if (format->value_kinds > VALUE_VTABLE)
		function.sites[VALUE_VTABLE] = load16(record + format->sites + 4, big);
	if (function.bitmap_len)
		function.bitmap_at = raw_offset(part, i, format->bitmap, part->bitmap_delta);
	if (cursor_left(&part->uniform))
		function.uniform_at = raw_offset(part, i, format->uniform, part->uniform_delta);
	return function;
}

struct raw_function raw_function(const struct raw_part *part, size_t i)
{
	return decode_function(part, i);
}

static inline __attribute__((always_inline)) bool
all_match(const struct raw_part *part, const struct raw_function *known, const struct input *in)
{
	for (size_t i = 0; i < part->function_count; i++, known++) {
		struct raw_function f = decode_function(part, i);

		raw_prefetch_after(part, i);
		if ((f.name_hash ^ known->name_hash) | (f.hash ^ known->hash) |
		    (f.counters_at ^ known->counters_at) |
		    (f.counter_count ^ known->counter_count) | (f.bitmap_at ^ known->bitmap_at) |
		    (f.bitmap_len ^ known->bitmap_len) | (f.uniform_at ^ known->uniform_at) |
		    (unsigned)(f.sites[0] ^ known->sites[0]) |
		    (unsigned)(f.sites[1] ^ known->sites[1]) |
		    (unsigned)(f.sites[2] ^ known->sites[2]))
			return false;
		raw_pace(in, i);
	}
	return true;
}

/* This is most of the cost of a known binary's file, so the commonest kind gets its own copy. */
bool raw_functions_match(const struct raw_part *part, const struct raw_function *functions,
			 const struct input *in)
{
	enum { COMMON_VERSION = 10 };
	struct raw_part common = *part;

	if (part->big_endian || !part->wide || part->version != COMMON_VERSION)
		return all_match(part, functions, in);
	common.big_endian = false;
	common.wide = common.relative = true;
	common.format = record_format(COMMON_VERSION, true);
	common.uniform = (struct cursor){ 0 };
	return all_match(&common, functions, in);
}

static bool all_functions_fit(const struct raw_part *part)
{
	for (size_t i = 0; i < part->function_count; i++) {
		struct raw_function function = raw_function(part, i);

		if (raw_function_fault(part, &function))
			return false;
	}
	return true;
}

/* Compilers between releases 13 and 14 wrote relative pointers, but still called it version 7. */
static void choose_pointers(struct raw_part *part)
{
	part->relative = part->version >= 8;
	if (part->version == 7 && !all_functions_fit(part)) {
		part->relative = true;
		part->relative = all_functions_fit(part);
	}
}

int raw_part_read(struct raw_part *part, struct cursor *c, const struct input *in)
{
	uint64_t header[HEADER_FIELDS];

	*part = (struct raw_part){ .start = c->pos };
	if (read_version(part, c, in) < 0)
		return -1;
	for (int i = 0; i < HEADER_FIELDS; i++)
		header[i] = part->version >= header_since[i] ? cursor_u64(c, "the header") : 0;
	if (part->version == 6)
		header[BUILD_IDS_SIZE] = cursor_u64(c, "the header");
	if (cursor_check(c, in) < 0)
		return -1;
	part->counter_count = header[COUNTERS];
	part->needs_correlation = header[FUNCTIONS] == 0 && header[COUNTERS] > 0;
	part->counters_delta = header[COUNTERS_DELTA];
	part->bitmap_delta = header[BITMAP_DELTA];
	part->uniform_delta = header[UNIFORM_DELTA];
	part->names_address = header[NAMES_DELTA];
	find_sections(part, c, header);
	choose_pointers(part);
	return cursor_check(c, in);
}

static bool fits(const struct cursor *section, uint32_t offset, uint64_t size)
{
	return offset != UINT32_MAX && offset + size <= cursor_left(section);
}

const char *raw_function_fault(const struct raw_part *part, const struct raw_function *function)
{
	uint64_t count = function->counter_count;

	if (count <= raw_timestamp_counters(part))
		return "has no counters";
	if (!fits(&part->counters, function->counters_at, count * raw_counter_size(part)))
		return "has its counters outside their section";
	if (!fits(&part->bitmaps, function->bitmap_at, function->bitmap_len))
		return "has its bitmap outside its section";
	if (cursor_left(&part->uniform) && !fits(&part->uniform, function->uniform_at, count * 8))
		return "has its uniform counters outside their section";
	return NULL;
}

struct raw_vtable raw_vtable(const struct raw_part *part, size_t i)
{
	const unsigned char *record = section_start(&part->vtables) + i * vtable_size(part);

	return (struct raw_vtable){ load64(record, part->big_endian), raw_pointer(part, record + 8),
				    load32(record + (part->wide ? 16 : 12), part->big_endian) };
}
