/* Decompression of zlib streams (RFC 1950 and 1951) whose plain size is known. */
#ifndef BASE_INFLATE_H
#define BASE_INFLATE_H

#include "base/bytes.h"

/*
 * `packed` must be one whole stream that gives exactly out_len bytes and has the right checksum.
 * Returns NULL, or a static phrase saying what is wrong; then `out` holds nothing of use.
 * Neither buffer needs slack.
 */
const char *inflate_zlib(struct bytes packed, unsigned char *out, size_t out_len);

/*
 * Ask before allocating a size read from a file. Names shrink twentyfold at most, so past
 * 4 MiB a stream may not grow more than 200 times, though deflate could do 1032.
 */
bool inflate_size_possible(uint64_t packed_len, uint64_t plain_len);

#endif
