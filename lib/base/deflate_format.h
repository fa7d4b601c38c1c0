/* What deflate.c and inflate.c both know of RFC 1950 and 1951. */
#ifndef BASE_DEFLATE_FORMAT_H
#define BASE_DEFLATE_FORMAT_H

#include "base/bytes.h"

enum {
	MAX_CODE_BITS = 15,
	END_OF_BLOCK = 256,
	LITLEN_SYMBOLS = 288,
	LITLEN_SYMBOLS_USED = 286,
	DISTANCE_SYMBOLS = 32,
	DISTANCE_SYMBOLS_USED = 30,
	LENGTH_CODE_SYMBOLS = 19,
	MIN_MATCH = 3,
	MAX_MATCH = 258,
};

enum block_type { STORED, FIXED, DYNAMIC };

/* The symbols for runs of code lengths. Those below stand for one length each. */
enum { REPEAT_LAST = 16, FEW_ZEROS, MANY_ZEROS };

/* The order in which a dynamic block gives the lengths of the code for its code lengths. */
static const unsigned char length_code_order[LENGTH_CODE_SYMBOLS] = {
	16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
};

static inline void fixed_code_lengths(unsigned char litlens[LITLEN_SYMBOLS],
				      unsigned char distances[DISTANCE_SYMBOLS])
{
	memset(litlens, 8, LITLEN_SYMBOLS);
	memset(litlens + 144, 9, 256 - 144);
	memset(litlens + 256, 7, 280 - 256);
	memset(distances, 5, DISTANCE_SYMBOLS);
}

/* Codes are packed from their highest bit, and everything else from its lowest. */
static inline unsigned reverse_code(unsigned code, unsigned bits)
{
	code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
	code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
	code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
	return (unsigned)swap16((uint16_t)code) >> (16 - bits);
}

/* The checksum that ends a zlib stream. */
uint32_t adler32(const void *data, size_t len);

#endif
