/* The MemProf section of an indexed file. Its offsets count from the start of the file. */
#ifndef FORMAT_HEAP_SECTION_H
#define FORMAT_HEAP_SECTION_H

#include "format/heap/data.h"
#include "format/ondisk/table_write.h"

/* Load the section, and raise *end to where it ends. After damage, `data` has what is sound. */
int heap_section_read(struct heap_data *data, const struct input *in, uint64_t offset, size_t *end);

/* A section is a head, then up to three hash tables, then a tail. */
enum { RECORD_TABLE, FRAME_TABLE, STACK_TABLE, HEAP_TABLES };

struct heap_writer {
	const struct heap_data *data; /* set by the caller, in an otherwise zeroed writer */
	const struct heap_format *format;
	struct buffer head, tail;
	struct table_writer tables[HEAP_TABLES];
	size_t table_count;
	/* From 1, in the order that the records first use them, or 0; by id. */
	uint32_t *frame_numbers, *stack_numbers;
	uint64_t end;
};

/* Plan the section for file offset `start`, in the version of data->traits. */
int heap_section_lay_out(struct heap_writer *w, uint64_t start, struct report *report);
void heap_section_write(const struct heap_writer *w, struct output *out, unsigned threads);
void heap_writer_free(struct heap_writer *w);

#endif
