/* Reading the functions of an extensible file on several threads, and many at a time. */
#ifndef FORMAT_SAMPLE_PIECES_READ_H
#define FORMAT_SAMPLE_PIECES_READ_H

#include "format/sample/binary_parts.h"

/*
 * If the sink takes groups, give it the functions at `c`, and move `c` past them. This reports
 * nothing, and stops before anything unusual, for the caller to go on from there one by one.
 * Returns the digest of their offsets.
 */
uint64_t read_function_pieces(struct binary_reader *r, struct cursor *c);

#endif
