#include "driver/table.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/number.h"
#include "driver/terminal.h"

enum { MOST_COLUMNS = 8, LEAST_NAME_WIDTH = 12 };

struct style {
	struct terminal terminal;
	size_t name_width, bar_width;
	size_t widths[MOST_COLUMNS]; /* of the columns before the name, and then 0 */
};

void table_field(struct table *table, const char *format, ...)
{
	char field[64];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(field, sizeof field, format, arguments);
	va_end(arguments);
	put_format(&table->rows, "%s\t", field);
}

void table_end_row(struct table *table, double bar, const struct name *name)
{
	put_styled_name(&table->rows, table->style, name);
	put_byte(&table->rows, '\n');
	ARRAY_PUSH(table->bars, bar);
}

static void widen_columns(struct style *style, struct bytes lines)
{
	for (struct bytes line, field; bytes_split(&lines, '\n', &line);)
		for (size_t *width = style->widths; bytes_split(&line, '\t', &field) && line.data;
		     width++) {
			assert(width + 1 < style->widths + MOST_COLUMNS);
			*width = (size_t)max_u64(*width, field.len);
		}
}

static struct style choose_style(const struct table *table, int fd)
{
	struct style style = { .terminal = terminal_of(fd) };
	size_t width = style.terminal.width;
	size_t used = 0;

	widen_columns(&style, buffer_bytes(&table->headings));
	widen_columns(&style, buffer_bytes(&table->rows));
	for (size_t i = 0; style.widths[i]; i++)
		used += style.widths[i] + 2;
	style.bar_width = used + BAR_WIDTH + 1 + LEAST_NAME_WIDTH <= width ? BAR_WIDTH + 1 : 0;
	style.name_width =
		(size_t)max_u64(width - min_u64(width, used + style.bar_width), sizeof "...");
	return style;
}

/* Counts a column for each byte, which is never too few. */
static void put_fitted(struct buffer *out, struct bytes text, size_t width)
{
	bool is_cut = text.len > width;

	if (is_cut)
		for (text.len = width - strlen("...");
		     text.len && (text.data[text.len] & 0xc0) == 0x80;)
			text.len--;
	put_bytes(out, text);
	put_string(out, is_cut ? "..." : "");
}

/* A static function gives up its path, from the left, before any of its own name. */
static void put_fitted_name(struct buffer *out, struct bytes name, size_t width)
{
	/* The semicolon in Rust's [T; N] ends no file. */
	struct bytes head = bytes_of(name.data, bytes_find(name, "; "));
	size_t separator = name.len > width ? new_static_separator(head) : head.len;
	const size_t dots = strlen("...");

	if (separator < head.len && separator > dots && width >= LEAST_NAME_WIDTH) {
		size_t start = (size_t)min_u64(name.len - (width - dots), separator);

		while ((name.data[start] & 0xc0) == 0x80)
			start++;
		put_string(out, "...");
		name = bytes_after(name, start);
		width -= dots;
	}
	put_fitted(out, name, width);
}

static void put_row(struct buffer *out, const struct style *style, struct bytes line, double bar)
{
	struct bytes field = line;

	for (const size_t *width = style->widths; bytes_split(&line, '\t', &field) && line.data;
	     width++)
		put_format(out, "%*.*s  ", (int)*width, (int)field.len, (const char *)field.data);
	if (style->bar_width)
		put_bar(out, &style->terminal, bar);
	put_fitted_name(out, field, style->name_width);
}

static void draw(const struct table *table, struct output *out)
{
	struct style style = choose_style(table, out->fd);
	struct bytes rows = buffer_bytes(&table->rows);
	struct bytes line;

	put_fitted(&out->buffer, buffer_bytes(&table->title),
		   (size_t)max_u64(style.terminal.width, sizeof "..."));
	put_string(&out->buffer, style.terminal.colour ? "\n\033[1m" : "\n");
	put_row(&out->buffer, &style, buffer_bytes(&table->headings), 0);
	put_string(&out->buffer, style.terminal.colour ? "\033[0m\n" : "\n");
	for (size_t i = 0; i < table->bars.count && bytes_split(&rows, '\n', &line); i++) {
		put_row(&out->buffer, &style, line,
			table->bars.items[0] > 0 ? table->bars.items[i] / table->bars.items[0] : 0);
		put_byte(&out->buffer, '\n');
	}
}

void table_print(struct table *table, struct output *out)
{
	if (isatty(out->fd)) {
		draw(table, out);
	} else {
		put_format(&out->buffer, "# %s\n# %s\n", buffer_string(&table->title),
			   buffer_string(&table->headings));
		output_bytes(out, buffer_bytes(&table->rows));
	}
	buffer_free(&table->title);
	buffer_free(&table->headings);
	buffer_free(&table->rows);
	free(table->bars.items);
}
