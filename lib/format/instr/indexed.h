/* Indexed counter profiles (.profdata), which compilers read. */
#ifndef FORMAT_INSTR_INDEXED_H
#define FORMAT_INSTR_INDEXED_H

#include "model/release.h"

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

#endif
