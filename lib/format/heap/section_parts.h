/* What all versions of the MemProf section share: the schema, frames and the table of records. */
#ifndef FORMAT_HEAP_SECTION_PARTS_H
#define FORMAT_HEAP_SECTION_PARTS_H

#include "format/heap/data.h"
#include "format/ondisk/table_read.h"
#include "format/ondisk/table_write.h"

enum { FRAME_SIZE = 17 };

struct heap_reader {
	const struct input *in;
	struct heap_data *data;
	struct cursor file;
	size_t end; /* of the last part read so far */
	uint8_t schema[MIB_FIELDS];
	size_t schema_len;
	/* Set by each version: how a record refers to a stack, and the state that this needs. */
	int (*read_stack)(struct heap_reader *r, struct cursor *c, stack_id *stack);
	void *context;
};

/* A section is a head, then those of these hash tables that its version has, then a tail. */
enum { RECORD_TABLE, FRAME_TABLE, STACK_TABLE, HEAP_TABLES };

struct heap_writer {
	const struct heap_data *data; /* set by the caller, in an otherwise zeroed writer */
	void (*put_stack)(struct buffer *out, const struct heap_writer *w, stack_id stack);
	struct buffer head, tail;
	struct table_writer tables[HEAP_TABLES];
	size_t table_count;
	uint32_t *frame_numbers, *stack_numbers; /* by id: its number, from 1; or 0 if unused */
	uint64_t end;
};

int read_schema(struct heap_reader *r, struct cursor *c);
void put_schema(struct buffer *out, uint32_t schema);

uint32_t read_heap_frame(struct heap_reader *r, const unsigned char *at);
void put_heap_frame(struct buffer *out, const struct heap_frame *frame);

/* Call `take` for each item of a table whose keys are their own hashes. */
int read_heap_table(struct heap_reader *r, struct cursor items, uint64_t table_offset,
		    size_t fixed_key_len, int (*take)(struct heap_reader *, struct table_item *));
int read_heap_record(struct heap_reader *r, struct table_item *item);

/* Plan the table of records, which follows the head. Stacks must be numbered first. */
int lay_out_records(struct heap_writer *w, uint64_t section_start, struct report *report);

/* Number a frame, if it has no number yet, and append it to `order`. */
typedef ARRAY(uint32_t) id_list;
void number_frame(struct heap_writer *w, uint32_t frame, id_list *order);

#endif
