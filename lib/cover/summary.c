#include "cover/summary.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/path.h"

enum { LEAST_PATH_WIDTH = 25, PERCENT_WIDTH = 10 };

static const struct column {
	enum coverage_part part;
	int total_width, missed_width;
	const char *total, *missed, *percent;
} columns[PARTS] = {
	{ PART_REGIONS, 12, 18, "Regions", "Missed Regions", "Cover" },
	{ PART_FUNCTIONS, 12, 18, "Functions", "Missed Functions", "Executed" },
	{ PART_LINES, 12, 18, "Lines", "Missed Lines", "Cover" },
	{ PART_BRANCHES, 12, 18, "Branches", "Missed Branches", "Cover" },
	{ PART_MCDC, 20, 21, "MC/DC Conditions", "Missed Conditions", "Cover" },
};

void summary_table_add(struct summary_table *table, const struct file_coverage *file)
{
	struct file_summary summary = { .path = file->path };

	for (size_t part = 0; part < PARTS; part++) {
		summary.parts[part] = file->summary[part];
		table->total[part].total += file->summary[part].total;
		table->total[part].covered += file->summary[part].covered;
	}
	ARRAY_PUSH(table->files, summary);
}

size_t common_directory_length(const struct summary_table *table)
{
	if (table->files.count < 2)
		return 0;
	/* They are sorted, so these two differ soonest. */
	struct bytes first = table->files.items[0].path;
	struct bytes last = table->files.items[table->files.count - 1].path;
	size_t length = 0;

	for (size_t i = 0; i < first.len && i < last.len && first.data[i] == last.data[i]; i++)
		if (first.data[i] == '/')
			length = i + 1;
	return length;
}

struct layout {
	size_t skipped, path_width, column_count;
};

static void put_repeated(struct buffer *out, int byte, size_t count)
{
	memset(buffer_extend(out, count), byte, count);
}

static void put_row(struct buffer *out, const struct layout *layout, struct bytes name,
		    const struct tally *parts)
{
	put_bytes(out, name);
	put_repeated(out, ' ', layout->path_width - name.len);
	for (const struct column *c = columns; c < columns + layout->column_count; c++) {
		struct tally tally = parts[c->part];

		put_format(out, "%*" PRIu64 "%*" PRIu64, c->total_width, tally.total,
			   c->missed_width, tally.total - tally.covered);
		if (tally.total)
			put_format(out, "%*.2f%%", PERCENT_WIDTH - 1, percent_covered(tally));
		else
			put_format(out, "%*s", PERCENT_WIDTH, "-");
	}
	put_byte(out, '\n');
}

static void put_file(struct buffer *out, const struct layout *layout,
		     const struct file_summary *file)
{
	struct buffer name = { 0 };

	put_bytes(&name, bytes_after(file->path, layout->skipped));
	clean_path(&name);
	put_row(out, layout, buffer_bytes(&name), file->parts);
	buffer_free(&name);
}

static void put_files(struct buffer *out, const struct layout *layout,
		      const struct summary_table *table, bool sets_aside)
{
	const char *heading = "\nFiles which contain no functions:\n";

	for (size_t i = 0; i < table->files.count; i++)
		if (!sets_aside || table->files.items[i].parts[PART_FUNCTIONS].total)
			put_file(out, layout, &table->files.items[i]);
	for (size_t i = 0; sets_aside && i < table->files.count; i++) {
		if (table->files.items[i].parts[PART_FUNCTIONS].total)
			continue;
		put_string(out, heading);
		heading = "";
		put_file(out, layout, &table->files.items[i]);
	}
}

void put_summary_table(struct buffer *out, const struct summary_table *table, bool shows_mcdc,
		       bool sets_aside)
{
	struct layout layout = { common_directory_length(table), LEAST_PATH_WIDTH,
				 shows_mcdc ? PARTS : PARTS - 1 };
	size_t start = out->len;

	for (size_t i = 0; i < table->files.count; i++)
		layout.path_width = (size_t)max_u64(
			layout.path_width, table->files.items[i].path.len - layout.skipped);
	put_format(out, "%-*s", (int)layout.path_width, "Filename");
	for (const struct column *c = columns; c < columns + layout.column_count; c++)
		put_format(out, "%*s%*s%*s", c->total_width, c->total, c->missed_width, c->missed,
			   PERCENT_WIDTH, c->percent);
	size_t width = out->len - start;

	put_byte(out, '\n');
	put_repeated(out, '-', width);
	put_byte(out, '\n');
	put_files(out, &layout, table, sets_aside);
	put_repeated(out, '-', width);
	put_byte(out, '\n');
	put_row(out, &layout, bytes_of_string("TOTAL"), table->total);
}
