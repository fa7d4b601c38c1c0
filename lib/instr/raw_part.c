#include "instr/raw_part.h"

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

/* Newest first. */
static const struct {
	unsigned since;
	struct record_format wide, narrow;
} record_formats[] = {
	{ 11, { 16, 24, 32, 40, 56, 60, 68, 3, 72 }, { 16, 20, 24, 28, 36, 40, 48, 3, 56 } },
	{ 10, { 16, 0, 24, 32, 48, 52, 60, 3, 64 }, { 16, 0, 20, 24, 32, 36, 44, 3, 48 } },
	{ 9, { 16, 0, 24, 32, 48, 52, 56, 2, 64 }, { 16, 0, 20, 24, 32, 36, 40, 2, 48 } },
	{ 4, { 16, 0, 0, 24, 40, 44, 0, 2, 48 }, { 16, 0, 0, 20, 28, 32, 0, 2, 40 } },
};

static bool is_magic(uint64_t word)
{
	return word == MAGIC_64 || word == MAGIC_32;
}

bool raw_has_magic(struct bytes start)
{
	return start.len >= 8 &&
	       (is_magic(load_le64(start.data)) || is_magic(load_be64(start.data)));
}

static int read_version(struct raw_part *part, struct cursor *c, const struct input *in)
{
	struct bytes magic = cursor_bytes(c, 8, "the header");

	if (!c->missing && !raw_has_magic(magic))
		return damage_at(in, part->start,
				 "expected another raw profile or the end of the file");
	c->big_endian = part->big_endian = magic.len && is_magic(load_be64(magic.data));
	uint64_t word = cursor_u64(c, "the header");
	size_t row = 0;

	if (cursor_check(c, in) < 0)
		return -1;
	part->wide = load64(magic.data, part->big_endian) == MAGIC_64;
	part->version = (uint32_t)word;
	if (part->version < OLDEST_RAW || part->version > NEWEST_RAW)
		return damage_at(in, part->start + 8,
				 "unknown raw version %u; versions %d to %d are known",
				 part->version, OLDEST_RAW, NEWEST_RAW);
	part->traits.flags = (uint32_t)(word >> 32) & ~FLAGS_OF_FILE;
	part->traits.origin = origin_of_raw(part->version);
	while (record_formats[row].since > part->version)
		row++;
	part->format = part->wide ? record_formats[row].wide : record_formats[row].narrow;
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
	if (header[FUNCTIONS] == 0 && header[COUNTERS] > 0)
		return damage_at(in, part->start,
				 "this profile has counters but no names: it needs correlation "
				 "with its program, which is not supported");
	part->counters_delta = header[COUNTERS_DELTA];
	part->bitmap_delta = header[BITMAP_DELTA];
	part->uniform_delta = header[UNIFORM_DELTA];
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
