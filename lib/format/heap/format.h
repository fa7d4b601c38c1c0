/* What the versions of the MemProf section share, and what each must provide. */
#ifndef FORMAT_HEAP_FORMAT_H
#define FORMAT_HEAP_FORMAT_H

#include "base/cursor.h"
#include "format/heap/section.h"
#include "format/ondisk/table_read.h"

enum { FRAME_SIZE = 17, MEMPROF_CALLEES = 4 };

struct heap_reader {
	const struct input *in;
	struct heap_data *data;
	const struct heap_format *format;
	struct cursor file;
	size_t end;
	uint8_t schema[MIB_FIELDS];
	size_t schema_len;
	void *stacks; /* the version's own */
};

struct heap_format {
	/* `c` stands after the version. */
	int (*read)(struct heap_reader *r, struct cursor *c);
	/* How a record refers to a stack. */
	int (*read_stack)(struct heap_reader *r, struct cursor *c, stack_id *stack);
	void (*put_stack)(struct buffer *out, const struct heap_writer *w, stack_id stack);
	int (*lay_out)(struct heap_writer *w, uint64_t start, struct report *report);
};

extern const struct heap_format heap_format_0_1, heap_format_2, heap_format_3_4;

int read_schema(struct heap_reader *r, struct cursor *c);
void put_schema(struct buffer *out, uint32_t schema);

uint32_t read_heap_frame(struct heap_reader *r, const unsigned char *at);
void put_heap_frame(struct buffer *out, const struct heap_frame *frame);

/* Call `take` for each item of a table whose keys are their own hashes. */
int read_heap_table(struct heap_reader *r, struct cursor items, uint64_t table_offset,
		    size_t fixed_key_len, int (*take)(struct heap_reader *, struct table_item *));
int read_heap_record(struct heap_reader *r, struct table_item *item);

/* Stacks must be numbered first. */
int lay_out_records(struct heap_writer *w, uint64_t start, struct report *report);

/* Number a frame, if it has no number yet, and append it to `order`. */
typedef ARRAY(uint32_t) id_list;
void number_frame(struct heap_writer *w, uint32_t frame, id_list *order);

int read_accesses(struct heap_reader *r, struct cursor c);
int put_accesses(struct buffer *out, const struct access_store *accesses, struct report *report);

#endif
