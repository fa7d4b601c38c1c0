/* Reading LLVM's YAML form of heap profiles. */
#ifndef FORMAT_HEAP_YAML_READ_H
#define FORMAT_HEAP_YAML_READ_H

#include "format/reading.h"

/* Is this the first line of one, comments aside? */
bool starts_heap_yaml(struct bytes line);

/* A damaged file gives no records, unless it is being salvaged. */
int heap_yaml_read(const struct reading *reading);

#endif
