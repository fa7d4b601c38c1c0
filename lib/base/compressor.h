/* The programs whose output we can have decompressed, and how it is recognised. */
#ifndef BASE_COMPRESSOR_H
#define BASE_COMPRESSOR_H

#include "base/bytes.h"

/* The program for data that starts like this, or null. The first 10 bytes decide. */
const char *compressor_of(struct bytes start);

/*
 * The size of the skippable frame at `start`, or 0. Both zstd and lz4 have these, so the first
 * other frame tells which it is; compressor_of assumes zstd.
 */
uint64_t skippable_frame_size(struct bytes start);

#endif
