/* Reading the binary encodings of sample profiles: raw, compact and extensible. */
#ifndef FORMAT_SAMPLE_BINARY_READ_H
#define FORMAT_SAMPLE_BINARY_READ_H

#include "format/reading.h"

bool sample_binary_has_magic(struct bytes start);

/* After damage, the sink has the functions that came before it. */
int sample_binary_read(const struct reading *reading);

#endif
