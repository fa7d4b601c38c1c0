#include "cover/chart.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"

/* A column fits the longest heading, after two blanks. */
enum { COLUMN_WIDTH = 11, LEAST_PATH_WIDTH = 12, FAIR_PATH_WIDTH = 30, GOOD_PERCENT = 80 };

static const struct {
	enum coverage_part part;
	const char *heading;
} columns[PARTS] = { { PART_REGIONS, "Regions" },
		     { PART_FUNCTIONS, "Functions" },
		     { PART_LINES, "Lines" },
		     { PART_BRANCHES, "Branches" },
		     { PART_MCDC, "MC/DC" } };

struct chart {
	struct buffer *out;
	const struct terminal *terminal;
	size_t column_count, path_width;
	int digits[PARTS]; /* of the largest total; 0 if only percentages fit */
	bool has_bars;
};

static void put_style(const struct chart *chart, const char *code)
{
	if (chart->terminal->colour)
		put_format(chart->out, "\033[%sm", code);
}

static size_t characters(struct bytes text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += (text.data[i] & 0xc0) != 0x80;
	return count;
}

/* The end of a path says most, so a long one loses its start. */
static void put_path(const struct chart *chart, struct bytes path)
{
	struct buffer shown = { 0 };

	put_shown(&shown, path);
	path = buffer_bytes(&shown);
	size_t len = characters(path);

	if (len > chart->path_width) {
		put_string(chart->out, "...");
		for (len += strlen("..."); path.len > 1 && len > chart->path_width;) {
			path = bytes_after(path, 1);
			len -= characters(bytes_of(path.data, 1));
		}
	}
	put_bytes(chart->out, path);
	put_format(chart->out, "%*s", (int)(chart->path_width - len), "");
	buffer_free(&shown);
}

static int counts_width(int digits)
{
	return digits ? 2 * digits + 2 : 0;
}

static void put_tally(const struct chart *chart, struct tally tally, int digits)
{
	if (!tally.total) {
		put_format(chart->out, "%*s", COLUMN_WIDTH + counts_width(digits), "-");
		return;
	}
	double percent = percent_covered(tally);

	put_style(chart, tally.covered == tally.total   ? "32"
			 : (int)percent >= GOOD_PERCENT ? "33"
							: "31");
	put_format(chart->out, "%*.2f%%", COLUMN_WIDTH - 1, percent);
	put_style(chart, "0");
	if (digits) {
		char counts[2 * DECIMAL_RESERVE];

		snprintf(counts, sizeof counts, "%" PRIu64 "/%" PRIu64, tally.covered, tally.total);
		put_format(chart->out, "%*s", counts_width(digits), counts);
	}
}

static void put_figures(const struct chart *chart, const struct tally *parts)
{
	for (size_t i = 0; i < chart->column_count; i++) {
		struct tally tally = parts[columns[i].part];

		put_tally(chart, tally, chart->digits[i]);
		if (chart->has_bars && columns[i].part == PART_LINES) {
			put_byte(chart->out, ' ');
			put_bar(chart->out, chart->terminal,
				tally.total ? percent_covered(tally) / 100 : 0);
		}
	}
	put_byte(chart->out, '\n');
}

/* Where space is short, the counts go first, then the starts of the paths, then the bars. */
static void fit(struct chart *chart, const struct summary_table *table, size_t skipped)
{
	size_t width = chart->terminal->width;
	size_t used = chart->column_count * COLUMN_WIDTH;
	size_t longest = LEAST_PATH_WIDTH;
	size_t counts = 0;

	for (size_t i = 0; i < table->files.count; i++)
		longest = (size_t)max_u64(
			longest, characters(bytes_after(table->files.items[i].path, skipped)));
	chart->has_bars = used + BAR_WIDTH + 2 + LEAST_PATH_WIDTH <= width;
	used += chart->has_bars ? BAR_WIDTH + 2 : 0;
	for (size_t i = 0; i < chart->column_count; i++) {
		chart->digits[i] =
			snprintf(NULL, 0, "%" PRIu64, table->total[columns[i].part].total);
		counts += (size_t)counts_width(chart->digits[i]);
	}
	if (used + counts + min_u64(longest, FAIR_PATH_WIDTH) <= width)
		used += counts;
	else
		memset(chart->digits, 0, sizeof chart->digits);
	chart->path_width =
		(size_t)min_u64(longest, max_u64(width, used + LEAST_PATH_WIDTH) - used);
}

void put_summary_chart(struct buffer *out, const struct summary_table *table, bool shows_mcdc,
		       const struct terminal *terminal)
{
	struct chart chart = { out, terminal, .column_count = shows_mcdc ? PARTS : PARTS - 1 };
	size_t skipped = common_directory_length(table);

	fit(&chart, table, skipped);
	put_style(&chart, "1");
	put_path(&chart, bytes_of_string("Filename"));
	for (size_t i = 0; i < chart.column_count; i++) {
		bool has_bar = chart.has_bars && columns[i].part == PART_LINES;

		put_format(out, "%*s%*s", COLUMN_WIDTH, columns[i].heading,
			   counts_width(chart.digits[i]) + (has_bar ? BAR_WIDTH + 2 : 0), "");
	}
	put_style(&chart, "0");
	put_byte(out, '\n');
	for (size_t i = 0; i < table->files.count; i++) {
		put_path(&chart, bytes_after(table->files.items[i].path, skipped));
		put_figures(&chart, table->files.items[i].parts);
	}
	put_style(&chart, "1");
	put_path(&chart, bytes_of_string("TOTAL"));
	put_style(&chart, "0");
	put_figures(&chart, table->total);
}
