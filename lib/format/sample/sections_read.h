/* The extensible binary encoding: a table of sections, each of which may be compressed. */
#ifndef FORMAT_SAMPLE_SECTIONS_READ_H
#define FORMAT_SAMPLE_SECTIONS_READ_H

#include "format/sample/binary_parts.h"

/* `c` stands after the version. */
int read_sections(struct binary_reader *r, struct cursor *c);

#endif
