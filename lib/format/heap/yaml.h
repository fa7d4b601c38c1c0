/* LLVM's YAML form of heap profiles. */
#ifndef FORMAT_HEAP_YAML_H
#define FORMAT_HEAP_YAML_H

#include "base/output.h"
#include "format/heap/data.h"

enum { FIRST_YAML_RELEASE = 20 };

/* Is this the first line of one, comments aside? */
bool starts_heap_yaml(struct bytes line);

/* `in` has been read whole. A damaged file gives no records, unless it is being salvaged. */
int heap_yaml_read(struct input *in, struct sink *sink);

/* Functions that `names` has, and that LLVM would hash back, are written by name. */
void heap_yaml_write(const struct heap_data *data, const struct name_table *names, unsigned release,
		     struct output *out);

#endif
