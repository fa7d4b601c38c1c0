/*
 * Where the raw profiles of a stream begin. The sizes in a header cannot tell: a profile that was
 * cut short would reach into the next one, and take its bytes for counts.
 */
#ifndef FORMAT_ONDISK_RAW_STREAM_H
#define FORMAT_ONDISK_RAW_STREAM_H

#include "base/input.h"

/* The offset of the first profile that begins after offset `start`, or the size of the stream. */
size_t stream_next_profile(struct bytes stream, size_t start);

/* The same for an input that has been read whole, in little memory if it is mapped. */
size_t input_next_profile(const struct input *in, size_t start);

/* The size of a profile, less what may be later ones that were cut within their magic number. */
size_t size_without_stubs(struct bytes profile);

/* A stream from its first whole magic number on, if only such stubs precede that. */
struct bytes after_stubs(struct bytes stream);

/* A copy of `in` that ends at offset `end` and has its own report. It must not be freed. */
struct input input_up_to(const struct input *in, size_t end, struct report *report);

#endif
