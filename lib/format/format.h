/* Telling formats apart by their content. */
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include "base/input.h"

enum format {
	FORMAT_EMPTY,
	FORMAT_LINES,
	FORMAT_RAW,
	FORMAT_INDEXED,
	FORMAT_PROFTEXT,
	FORMAT_HEAP_RAW,
	FORMAT_HEAP_YAML,
	FORMAT_SAMPLE_BINARY,
	FORMAT_SAMPLE_TEXT,
	FORMAT_SAMPLE_GCOV,
};

/* Buffers as much of a fresh input as it needs to see, and consumes none of it. */
int detect_format(struct input *in, enum format *format);

/* Of a raw or indexed file: its version, and any flags above that. 0 if `start` is too short. */
static inline uint64_t version_word(enum format format, struct bytes start)
{
	return start.len < 16
		       ? 0
		       : load64(start.data + 8, format == FORMAT_RAW && start.data[0] == 0xff);
}

#endif
