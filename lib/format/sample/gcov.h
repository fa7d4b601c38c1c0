/*
 * GCC's AutoFDO files: a header, then sections of names, functions, modules and working sets.
 * Words have 32 bits; a location is an offset and a discriminator of 16 each.
 */
#ifndef FORMAT_SAMPLE_GCOV_H
#define FORMAT_SAMPLE_GCOV_H

#include "base/bytes.h"

#define GCOV_MAGIC "adcg"
#define GCOV_NAMES_TAG 0xAA000000
#define GCOV_FUNCTIONS_TAG 0xAC000000
#define GCOV_MODULES_TAG 0xAE000000
#define GCOV_WORKING_SETS_TAG 0xAF000000

enum {
	GCOV_VERSION_1 = 1,
	GCOV_VERSION_2 = 2,            /* the lengths of names count bytes, not words */
	GCOV_VERSION_407 = 0x3430372a, /* "407*", the only one that LLVM reads */
	GCOV_CALL_TARGET = 7,          /* the only kind of histogram */
	GCOV_WORKING_SETS_SIZE = 128 * 12,
};

/* 0 if `start` is not the start of such a file. */
static inline uint32_t gcov_version(struct bytes start)
{
	return start.len >= 8 && bytes_start_with(start, GCOV_MAGIC) ? load_le32(start.data + 4)
								     : 0;
}

#endif
