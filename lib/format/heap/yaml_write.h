/* Writing LLVM's YAML form of heap profiles, spaced as llvm-profdata does it. */
#ifndef FORMAT_HEAP_YAML_WRITE_H
#define FORMAT_HEAP_YAML_WRITE_H

#include "base/output.h"
#include "format/heap/data.h"

/* Functions that `names` has, and that LLVM would hash back, are written by name. */
void heap_yaml_write(const struct heap_data *data, const struct name_table *names, unsigned release,
		     struct output *out);

#endif
