/* Telling formats apart by their content. */
#ifndef IO_DETECT_H
#define IO_DETECT_H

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

#endif
