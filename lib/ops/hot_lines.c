#include "ops/hot_lines.h"

#include <inttypes.h>

#include "ops/function_sum.h"

struct line_adder {
	struct sink sink;
	const struct name_table *names;
	struct hot_lines sum;
	struct keyset places; /* of a function's id and an offset; numbered as the rows are */
};

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct line_adder *a = (struct line_adder *)sink;

	(void)report;
	if (record->type != RECORD_LINE || !record->count)
		return 0;
	name_id function = name_table_find(a->names, &record->frames[record->frame_count - 1].name);
	uint32_t offset = (uint32_t)(record->location >> 32);
	uint32_t row = keyset_add(&a->places, (uint64_t)function << 32 | offset);

	if (row == a->sum.rows.count)
		ARRAY_PUSH(a->sum.rows, (struct hot_line){ .function = *name_at(a->names, function),
							   .offset = offset });
	a->sum.rows.items[row].count = saturating_add(a->sum.rows.items[row].count, record->count);
	a->sum.total = saturating_add(a->sum.total, record->count);
	return 0;
}

static int compare_sources(const struct hot_line *a, const struct hot_line *b)
{
	int order = bytes_compare(a->at.file, b->at.file);

	return order ? order : COMPARE(a->at.line, b->at.line);
}

static int compare_counts(const void *left, const void *right)
{
	const struct hot_line *a = left;
	const struct hot_line *b = right;
	int order = a->count != b->count ? COMPARE(b->count, a->count) : compare_sources(a, b);

	if (!order)
		order = name_compare(&a->function, &b->function);
	return order ? order : COMPARE(a->offset, b->offset);
}

static int compare_sources_first(const void *left, const void *right)
{
	int order = compare_sources(left, right);

	return order ? order : compare_counts(left, right);
}

/* The instances of a template, and the clones of a function, share their lines. */
static void join_equal_lines(struct hot_lines *sum)
{
	struct hot_line *rows = sum->rows.items;
	size_t kept = 0;

	ARRAY_SORT(sum->rows, compare_sources_first);
	for (size_t i = 0; i < sum->rows.count; i++)
		if (kept && rows[i].at.line && compare_sources(&rows[kept - 1], &rows[i]) == 0)
			rows[kept - 1].count = saturating_add(rows[kept - 1].count, rows[i].count);
		else
			rows[kept++] = rows[i];
	sum->rows.count = kept;
}

struct hot_lines find_hot_lines(const struct profile *profile, struct source_lines *lines,
				unsigned threads, struct report *report)
{
	struct line_adder a = { .sink = { .put = add_record, .put_samples = put_samples_once },
				.names = profile_names(profile) };
	bool has_probes = profile_has_probes(profile);

	profile_walk(profile, threads, &a.sink, NULL);
	for (size_t i = 0; i < a.sum.rows.count; i++) {
		struct hot_line *row = &a.sum.rows.items[i];

		row->is_probe = has_probes;
		if (!has_probes)
			source_lines_find(lines, &row->function, row->offset, &row->at);
	}
	if (has_probes)
		report_note(report, PROBES_ARE_NO_LINES);
	join_equal_lines(&a.sum);
	ARRAY_SORT(a.sum.rows, compare_counts);
	keyset_free(&a.places);
	return a.sum;
}

void put_hot_line(struct buffer *out, const struct hot_line *line, size_t width)
{
	struct name file = name_of(line->at.file);

	if (line->is_probe) {
		put_format(out, "#%" PRIu32, line->offset);
	} else if (!line->at.line) {
		put_format(out, "%+" PRId64, signed_offset(line->offset));
	} else {
		for (size_t slash;
		     file.text.len > width && (slash = bytes_find(file.text, "/")) < file.text.len;)
			file.text = bytes_after(file.text, slash + 1);
		put_string(out, file.text.len < line->at.file.len ? ".../" : "");
		put_shown_name(out, &file);
		put_format(out, ":%" PRIu32, line->at.line);
	}
}
