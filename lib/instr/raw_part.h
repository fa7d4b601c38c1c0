/* One profile of a raw file, which holds one for a program and one for each shared library. */
#ifndef INSTR_RAW_PART_H
#define INSTR_RAW_PART_H

#include "base/cursor.h"
#include "model/func_traits.h"

/* Byte offsets within a function record. Those of absent fields are 0. */
struct record_format {
	uint8_t counters, uniform, bitmap, address, counter_count, sites, bitmap_len;
	uint8_t value_kinds, size;
};

struct raw_part {
	size_t start;
	unsigned version;
	struct func_traits traits; /* without the sites */
	bool big_endian;
	bool wide;     /* pointers have 8 bytes, not 4 */
	bool relative; /* they count from their own record */
	struct record_format format;
	uint64_t counters_delta, bitmap_delta, uniform_delta;
	size_t function_count, vtable_count;
	/* In a truncated file, what there is of each. */
	struct cursor build_ids, records, counters, bitmaps, uniform, names, vtables, vtable_names;
};

/* A function record, less what changes from run to run. Equal ones have equal bytes. */
struct raw_function {
	uint64_t name_hash, hash;
	uint32_t counters_at, counter_count; /* offsets are into the sections, in bytes */
	uint32_t bitmap_at, bitmap_len;
	uint32_t uniform_at;
	uint16_t sites[VALUE_KINDS + 3]; /* the rest is padding */
};

struct raw_vtable {
	uint64_t name_hash, address, size;
};

bool raw_has_magic(struct bytes start);

/*
 * Read a header and find the sections, leaving *c at the value data. On failure, part->function_count
 * is 0 unless something can be salvaged.
 */
int raw_part_read(struct raw_part *part, struct cursor *c, const struct input *in);

static inline const unsigned char *section_start(const struct cursor *section)
{
	return section->data + section->pos;
}

static inline const unsigned char *raw_record(const struct raw_part *part, size_t i)
{
	return section_start(&part->records) + i * part->format.size;
}

static inline uint64_t raw_pointer(const struct raw_part *part, const unsigned char *at)
{
	return part->wide ? load64(at, part->big_endian) : load32(at, part->big_endian);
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

static inline struct raw_function raw_function(const struct raw_part *part, size_t i)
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

	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		if (kind < format->value_kinds)
			function.sites[kind] = load16(record + format->sites + 2 * kind, big);
	if (function.bitmap_len)
		function.bitmap_at = raw_offset(part, i, format->bitmap, part->bitmap_delta);
	if (cursor_left(&part->uniform))
		function.uniform_at = raw_offset(part, i, format->uniform, part->uniform_delta);
	return function;
}

static inline bool raw_has_sites(const struct raw_function *function)
{
	return function->sites[VALUE_ICALL] | function->sites[VALUE_MEMOP] |
	       function->sites[VALUE_VTABLE];
}

static inline size_t raw_counter_size(const struct raw_part *part)
{
	return part->traits.flags & FLAG_BYTE ? 1 : 8;
}

/* How many of a function's counters hold its timestamp. */
static inline size_t raw_timestamp_counters(const struct raw_part *part)
{
	return part->traits.flags & FLAG_TEMPORAL ? 8 / raw_counter_size(part) : 0;
}

/* Null if all that the function points to is there; else what is wrong. */
const char *raw_function_fault(const struct raw_part *part, const struct raw_function *function);

struct raw_vtable raw_vtable(const struct raw_part *part, size_t i);

#endif
