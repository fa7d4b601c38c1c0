/* One profile of a raw file, which holds one for a program and one for each shared library. */
#ifndef FORMAT_INSTR_RAW_PART_H
#define FORMAT_INSTR_RAW_PART_H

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
	uint64_t counters_delta, bitmap_delta, uniform_delta, names_address;
	size_t function_count, vtable_count;
	uint64_t counter_count;                /* as the header has it */
	bool needs_correlation;                /* its function records are in the program */
	const struct correlation *correlation; /* the program's records; null until it is matched */
	/* In a truncated file, what there is of each. */
	struct cursor build_ids, records, counters, bitmaps, uniform, names, vtables, vtable_names;
};

/* A function record, less what changes from run to run. */
struct raw_function {
	uint64_t name_hash, hash;
	uint32_t counters_at, counter_count; /* offsets are into the sections, in bytes */
	uint32_t bitmap_at, bitmap_len;
	uint32_t uniform_at;
	uint16_t sites[VALUE_KINDS];
};

struct raw_vtable {
	uint64_t name_hash, address, size;
};

struct record_format raw_record_format(unsigned version, bool wide);

bool raw_has_magic(struct bytes start);

/* Does the file end here, or another profile start? */
bool raw_part_ends_at(struct cursor c);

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

/* For a loop over the records: processors stop fetching ahead at the end of each page. */
static inline void raw_prefetch_after(const struct raw_part *part, size_t i)
{
	enum { AHEAD = 48 };

	if (i + AHEAD < part->function_count)
		memory_prefetch(raw_record(part, i + AHEAD));
}

static inline uint64_t raw_pointer(const struct raw_part *part, const unsigned char *at)
{
	return part->wide ? load64(at, part->big_endian) : load32(at, part->big_endian);
}

struct raw_function raw_function(const struct raw_part *part, size_t i);

/* Go through a mapped file in little memory: call this for each function of a long loop. */
static inline void raw_pace(const struct input *in, size_t function)
{
	if (function % 32768 == 32767)
		input_release(in);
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

/* Are these the part's functions? */
bool raw_functions_match(const struct raw_part *part, const struct raw_function *functions,
			 const struct input *in);

/* Null if all that the function points to is there; else what is wrong. */
const char *raw_function_fault(const struct raw_part *part, const struct raw_function *function);

struct raw_vtable raw_vtable(const struct raw_part *part, size_t i);

#endif
