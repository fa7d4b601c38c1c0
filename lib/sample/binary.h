/* LLVM's binary encodings of sample profiles: what readers and writers share. */
#ifndef SAMPLE_BINARY_H
#define SAMPLE_BINARY_H

#include "model/sample_traits.h"

/* The magic number is this and an encoding, as a ULEB128. */
#define SAMPLE_MAGIC 0x5350524F46343200
enum { BINARY_COMPACT = 2, BINARY_EXTENSIBLE = 4, BINARY_RAW = 0xff };
enum { SAMPLE_VERSION = 103, NEWEST_SAMPLE_VERSION = 104, LAST_OFFSET = 65535 };

enum section_type {
	SUMMARY = 1,
	NAMES = 2,
	SYMBOLS = 3,
	OFFSETS = 4,
	METADATA = 5,
	CONTEXTS = 6,
	FUNCTIONS = 32
};

#define SECTION_BIT(n) ((uint64_t)1 << (n))
#define SECTION_COMPRESSED SECTION_BIT(0)
#define SECTION_FLAT SECTION_BIT(1)
#define SUMMARY_PARTIAL SECTION_BIT(32)
#define SUMMARY_CS SECTION_BIT(33)
#define SUMMARY_FS SECTION_BIT(34)
#define SUMMARY_PREINLINED SECTION_BIT(36)
#define SUMMARY_VTABLE SECTION_BIT(37)
#define NAMES_MD5 SECTION_BIT(32)
#define NAMES_FIXED SECTION_BIT(33)
#define NAMES_UNIQ SECTION_BIT(34)
#define NAMES_INDEXED SECTION_BIT(35)
#define SYMBOLS_MD5 SECTION_BIT(32)
#define OFFSETS_ORDERED SECTION_BIT(32)
#define OFFSETS_INDEXED SECTION_BIT(33)
#define METADATA_PROBE SECTION_BIT(32)
#define METADATA_ATTRIBUTES SECTION_BIT(33)

/* The traits that are flags of a section. */
static const struct section_trait {
	enum section_type section;
	uint16_t trait;
	uint64_t flag;
} section_traits[] = {
	{ SUMMARY, SAMPLE_PARTIAL, SUMMARY_PARTIAL },
	{ SUMMARY, SAMPLE_CS, SUMMARY_CS },
	{ SUMMARY, SAMPLE_FS, SUMMARY_FS },
	{ SUMMARY, SAMPLE_PREINLINED, SUMMARY_PREINLINED },
	{ SUMMARY, SAMPLE_VTABLE, SUMMARY_VTABLE },
	{ NAMES, SAMPLE_MD5, NAMES_MD5 },
	{ NAMES, SAMPLE_UNIQ, NAMES_UNIQ },
	{ METADATA, SAMPLE_PROBE, METADATA_PROBE },
};

#endif
