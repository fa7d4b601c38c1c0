/* The MemProf section of an indexed file. Its offsets count from the start of the file. */
#ifndef FORMAT_HEAP_SECTION_H
#define FORMAT_HEAP_SECTION_H

#include "format/heap/section_parts.h"

/* Load the section, and raise *end to where it ends. After damage, `data` has what is sound. */
int heap_section_read(struct heap_data *data, const struct input *in, uint64_t offset, size_t *end);

/* Plan the section for file offset `start`, in the version of data->traits. */
int heap_section_lay_out(struct heap_writer *w, uint64_t start, struct report *report);
void heap_section_write(const struct heap_writer *w, struct output *out, unsigned threads);
void heap_writer_free(struct heap_writer *w);

#endif
