#include "format/instr/indexed_slice.h"

#include "format/instr/indexed_read.h"

bool indexed_open_sliced(struct indexed_file *file, struct input *in)
{
	return indexed_open(file, in) >= 0 && file->spelling != SPELLING_OLD && !file->has_heap &&
	       !file->lacks_cutoffs && file->table.bucket_count >= SLICE_BUCKETS &&
	       indexed_read_sections(file, NULL) >= 0;
}

bool indexed_read_slice(const struct indexed_file *file, struct slice_reader *reader,
			struct sink *sink, atomic_size_t *items)
{
	struct input in = *file->in;
	bool is_sound = true;

	in.report = &reader->report;
	in.mapping = bytes_of(NULL, 0);
	reader->report.input = &in;
	for (size_t bucket = reader->slice * SLICE_BUCKETS;
	     bucket < file->table.bucket_count && is_sound; bucket += reader->period) {
		struct table_reader walk;

		is_sound = table_open_window(&walk, &file->table, &in, bucket, SLICE_BUCKETS,
					     &reader->window) >= 0 &&
			   indexed_read_functions(file, &walk, reader->checks_names, sink) >= 0;
		if (is_sound)
			*items += (size_t)(UINT64_MAX - walk.items_left);
	}
	reader->report.input = NULL;
	return is_sound;
}
