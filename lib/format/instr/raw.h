/* Raw counter profiles, as instrumented programs write them. */
#ifndef FORMAT_INSTR_RAW_H
#define FORMAT_INSTR_RAW_H

#include "format/reading.h"

/* No program runs long enough to count further; LLVM draws the same line. */
#define LARGEST_RAW_COUNT ((uint64_t)1 << 56)

/* A damaged file gives no records, unless it is being salvaged. */
int raw_read(const struct reading *reading);

#endif
