/* Indexed counter profiles (.profdata), which compilers read. */
#ifndef FORMAT_INSTR_INDEXED_H
#define FORMAT_INSTR_INDEXED_H

#include "base/input.h"
#include "base/output.h"
#include "format/instr/output_func.h"

#define INDEXED_MAGIC 0x8169666f72706cff

/* The header ends with the offsets of these. */
enum section {
	SECTION_TABLE,
	SECTION_HEAP,
	SECTION_BUILD_IDS,
	SECTION_TRACES,
	SECTION_VTABLE_NAMES,
	SECTIONS
};

static const unsigned section_since[SECTIONS] = { 1, V_HEAP, V_BUILD_IDS, V_TRACES, V_VTABLES };

enum { SUMMARY_FIELDS = 6 };

static inline bool indexed_has_magic(struct bytes start)
{
	return start.len >= 8 && load_le64(start.data) == INDEXED_MAGIC;
}

/*
 * `in` has been read whole. A damaged file gives no records, unless it is being salvaged.
 * If `sink` is that of an adder, and damage ends the whole run, pass the adder too: functions
 * are then added as they are checked, in one pass.
 */
int indexed_read(struct input *in, struct sink *sink, struct profile_adder *adder);

/*
 * The fast way to add up large files, numbered from `first_input`. Returns false, having added
 * a part and reported nothing of use, if one is damaged or unusual.
 */
bool indexed_add_together(struct input *ins, size_t count, size_t first_input,
			  struct profile *profile, unsigned threads);

#endif
