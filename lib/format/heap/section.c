#include "format/heap/section.h"

#include <inttypes.h>

#include "format/heap/hashed.h"
#include "format/heap/linear.h"

_Static_assert(NEWEST_MEMPROF == 4, "a new version needs a reader and a writer");

int heap_section_read(struct heap_data *data, const struct input *in, uint64_t offset, size_t *end)
{
	/* Version 0 has no number, and starts with an offset, which is at least this. */
	enum { LEAST_OFFSET = 24 };
	struct heap_reader r = {
		.in = in, .data = data, .file = cursor_over(input_bytes(in)), .end = *end
	};
	struct cursor c = cursor_at(&r.file, offset, "the MemProf section");
	uint64_t version = cursor_u64(&c, "the MemProf section");

	if (cursor_check(&c, in) < 0)
		return -1;
	if (version >= LEAST_OFFSET) {
		version = 0;
		c.pos -= 8;
	} else if (version == 0 || version > NEWEST_MEMPROF) {
		return damage_at(in, offset,
				 "unknown MemProf version %" PRIu64 "; versions 0 to %d are known",
				 version, NEWEST_MEMPROF);
	}
	data->traits.version = (int8_t)version;
	(version >= MEMPROF_WITH_ARRAYS ? read_linear : read_hashed)(&r, &c);
	*end = r.end;
	return input_status(in);
}

int heap_section_lay_out(struct heap_writer *w, uint64_t start, struct report *report)
{
	bool linear = w->data->traits.version >= MEMPROF_WITH_ARRAYS;

	w->frame_numbers = allocate_zeroed(w->data->stacks.frames.count, sizeof *w->frame_numbers);
	w->stack_numbers = allocate_zeroed(w->data->stacks.nodes.count, sizeof *w->stack_numbers);
	if ((linear ? lay_out_linear : lay_out_hashed)(w, start, report) < 0)
		return -1;
	w->end = w->tables[w->table_count - 1].end + w->tail.len;
	return 0;
}

void heap_section_write(const struct heap_writer *w, struct output *out, unsigned threads)
{
	output_bytes(out, buffer_bytes(&w->head));
	for (size_t i = 0; i < w->table_count; i++)
		table_write(&w->tables[i], out, threads);
	put_bytes(&out->buffer, buffer_bytes(&w->tail));
}

void heap_writer_free(struct heap_writer *w)
{
	buffer_free(&w->head);
	buffer_free(&w->tail);
	for (size_t i = 0; i < HEAP_TABLES; i++)
		table_writer_free(&w->tables[i]);
	free(w->frame_numbers);
	free(w->stack_numbers);
}
