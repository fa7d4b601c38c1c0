#include "format/build_match.h"

#include "format/heap/raw_dumps.h"
#include "format/instr/blocks.h"
#include "format/instr/indexed_file.h"
#include "format/instr/raw_part.h"
#include "format/ondisk/raw_stream.h"
#include "lines/parse.h"

/* An empty id stands for a program that has none. */
static void meet(struct build_match *match, struct bytes id)
{
	if (programs_include(match->programs, id) || programs_could_find(match->programs, id)) {
		match->has_own = true;
	} else if (id.len && !match->has_other) {
		struct buffer text = { 0 };

		put_build_id(&text, id);
		match->other_id = excerpt(buffer_bytes(&text));
		match->has_other = true;
		buffer_free(&text);
	}
}

static int meet_record(struct sink *sink, const struct record *record, struct report *report)
{
	(void)report;
	meet((struct build_match *)sink, record->bytes);
	return 0;
}

struct build_match build_match(const struct programs *programs, bool decides)
{
	return (struct build_match){ .sink.put = meet_record,
				     .programs = programs,
				     .decides = decides };
}

static void match_raw(struct build_match *match, const struct input *in)
{
	struct bytes stream = input_bytes(in);

	for (size_t start = 0; start < stream.len; start = input_next_profile(in, start)) {
		struct cursor c = { .data = stream.data, .pos = start, .end = stream.len };
		struct raw_part part;
		bool is_whole = raw_part_read(&part, &c, in) == 0;

		if (is_whole && !cursor_left(&part.build_ids))
			meet(match, bytes_of(NULL, 0));
		read_build_ids(part.build_ids, in, &match->sink);
		if (match->has_own && (match->has_other || !match->decides))
			return;
		/* A cut profile may hide the next, which matters only if that may save the input. */
		if (is_whole && (match->has_own || !match->decides))
			start = c.pos - 1;
	}
}

/* Every run maps the system's libraries too, so their ids say nothing, unless they were given. */
static void match_raw_heap(struct build_match *match, const struct input *in)
{
	struct bytes stream = input_bytes(in);

	for (size_t start = 0; start < stream.len; start = input_next_profile(in, start)) {
		text_list ids = { 0 };

		heap_raw_build_ids(bytes_after(stream, start), &ids);
		for (size_t i = 0; i < ids.count; i++)
			if (i == 0 ||
			    (ids.items[i].len && programs_include(match->programs, ids.items[i])))
				meet(match, ids.items[i]);
		free(ids.items);
	}
}

void match_build_ids(struct build_match *match, const struct format *format, const struct input *in)
{
	struct report quiet = { 0 };
	struct input trial = *in;

	trial.report = &quiet;
	if (format == &raw_format)
		match_raw(match, &trial);
	else if (format == &heap_raw_format)
		match_raw_heap(match, &trial);
	else if (format == &indexed_format)
		indexed_build_ids(&trial, &match->sink);
	else if (format == &lines_format && lines_build_ids(&trial, &match->sink) < 0)
		match->has_other = false; /* its error line must be read */
}
