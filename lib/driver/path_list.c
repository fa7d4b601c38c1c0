#include "driver/path_list.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/list.h"

/* Could this be meant as a weight, however badly? Otherwise the comma belongs to the path. */
static bool looks_weighted(const char *line)
{
	size_t len = strspn(line, "0123456789+-. \t");

	return len > 0 && line[len] == ',';
}

static int add_line(struct input *in, const char *line, void *context)
{
	struct source source = { line, 1 };

	if (looks_weighted(line) && access(line, F_OK) < 0) {
		if (!parse_weighted_path(line, &source))
			return damage_in_line(in, "expected a whole weight from 1, then a path");
		source.path += strspn(source.path, " \t");
	}
	return sources_add(context, source, in->report);
}

static int add_lines(struct sources *sources, const char *path, struct report *report)
{
	if (read_list(path, add_line, sources, report) == 0)
		return 0;
	if (report->failure == FAILURE_DAMAGE && strstr(report->message, NUL_IN_LIST)) {
		struct report damage = *report;

		report_failure(report, FAILURE_FATAL, "%s; for find -print0, use --null",
			       damage.message);
	}
	return -1;
}

static int add_plain_paths(struct sources *sources, const struct input *in)
{
	struct buffer entry = { 0 };
	int status = 0;

	for (struct bytes rest = input_bytes(in), piece;
	     status == 0 && bytes_split(&rest, 0, &piece);) {
		entry.len = 0;
		put_string(&entry, bytes_are(piece, "-") ? "./" : "");
		put_bytes(&entry, piece);
		const char *path = buffer_string(&entry);

		if (!rest.data && strchr(path, '\n') && access(path, F_OK) < 0)
			status = damage_in_file(
				in, "paths end in newlines, but --null wants NUL bytes");
		else if (piece.len)
			status = sources_add(sources, (struct source){ path, 1 }, in->report);
	}
	buffer_free(&entry);
	return status;
}

static int add_with_nuls(struct sources *sources, const char *path, struct report *report)
{
	struct input in = { 0 };

	if (input_open(&in, path, report) < 0)
		return -1;
	int status = input_read_all(&in) < 0 ? -1 : add_plain_paths(sources, &in);

	input_close(&in);
	input_free(&in);
	return status;
}

int sources_add_list(struct sources *sources, const char *path, enum list_form form,
		     struct report *report)
{
	return (form == LIST_OF_LINES ? add_lines : add_with_nuls)(sources, path, report);
}

/* Could the start be taken for a comment, a blank, a weight or a byte order mark? */
static bool needs_dot(const char *path)
{
	return !is_standard_input(path) &&
	       (looks_weighted(path) ||
		(!isalnum((unsigned char)path[0]) && !strchr("./_", path[0])));
}

int put_listed_source(struct buffer *out, struct source source, enum list_form form,
		      struct report *report)
{
	const char *path = source.path;

	if (!path[0])
		return report_fatal(report, "an empty path cannot be listed");
	if (form == LIST_WITH_NULS) {
		if (source.weight != 1)
			return report_fatal(report, "%s: a list with --null cannot hold its weight",
					    path);
		put_bytes(out, bytes_of(path, strlen(path) + 1));
		return 0;
	}
	if (strpbrk(path, "\r\n") || is_blank((unsigned char)path[strlen(path) - 1]))
		return report_fatal(
			report, "%s: a path with a line break or a final blank needs --null", path);
	if (source.weight != 1)
		put_format(out, "%" PRIu64 ",", source.weight);
	put_format(out, "%s%s\n", needs_dot(path) ? "./" : "", path);
	return 0;
}
