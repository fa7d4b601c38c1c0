#include "driver/inputs.h"

#include <errno.h>
#include <ftw.h>
#include <unistd.h>

#include "base/list.h"
#include "model/namer.h"

bool parse_weighted_path(const char *text, struct source *source)
{
	const char *comma = strchr(text, ',');

	if (!comma)
		return false;
	source->path = comma + 1;
	return parse_decimal(trim_blanks(bytes_of(text, (size_t)(comma - text))),
			     &source->weight) &&
	       source->weight > 0 && source->path[0];
}

static void add_file(struct sources *sources, const char *path, uint64_t weight)
{
	ARRAY_PUSH(sources->list,
		   (struct source){ arena_copy(&sources->paths, path, strlen(path) + 1), weight });
}

bool sources_is_output(const struct sources *sources, const struct stat *file)
{
	return S_ISREG(sources->output.st_mode) && file->st_dev == sources->output.st_dev &&
	       file->st_ino == sources->output.st_ino;
}

/* nftw passes no context. */
static struct {
	struct sources *sources;
	uint64_t weight;
	struct report *report;
} walk;

static int visit(const char *path, const struct stat *status, int type, struct FTW *position)
{
	if (type == FTW_DNR || type == FTW_NS)
		return report_fatal(walk.report, "%s: %s", path, strerror(errno));
	if (type == FTW_D ||
	    bytes_start_with(bytes_of_string(path + position->base), OUTPUT_TEMPORARY_PREFIX))
		return 0;
	if (type == FTW_F && !S_ISREG(status->st_mode))
		report_warning(walk.report, "%s: not a regular file; passed over", path);
	else if (!sources_is_output(walk.sources, status))
		add_file(walk.sources, path, walk.weight);
	return 0;
}

static int compare_paths(const void *left, const void *right)
{
	return strcmp(((const struct source *)left)->path, ((const struct source *)right)->path);
}

int sources_add(struct sources *sources, struct source source, struct report *report)
{
	enum { OPEN_DIRECTORIES = 8 };
	size_t first = sources->list.count;
	struct stat status;

	if (strcmp(source.path, "-") == 0 || stat(source.path, &status) < 0 ||
	    !S_ISDIR(status.st_mode)) {
		add_file(sources, source.path, source.weight);
		return 0;
	}
	walk.sources = sources;
	walk.weight = source.weight;
	walk.report = report;
	if (nftw(source.path, visit, OPEN_DIRECTORIES, 0) != 0)
		return report_fatal(report, "%s: %s", source.path, strerror(errno));
	if (sources->list.count == first)
		report_warning(report, "%s: no files in this directory", source.path);
	else
		qsort(sources->list.items + first, sources->list.count - first, sizeof source,
		      compare_paths);
	return 0;
}

/* Could this be meant as a weight, however badly? Otherwise the comma belongs to the path. */
static bool starts_with_weight(const char *line)
{
	size_t len = strspn(line, "0123456789+-. \t");

	return len > 0 && line[len] == ',' && access(line, F_OK) < 0;
}

static int add_listed(struct input *in, const char *line, void *context)
{
	struct source source = { line, 1 };

	if (starts_with_weight(line)) {
		if (!parse_weighted_path(line, &source))
			return damage_in_line(in, "expected a whole weight from 1, then a path");
		source.path += strspn(source.path, " \t");
	}
	return sources_add(context, source, in->report);
}

int sources_add_list(struct sources *sources, const char *path, struct report *report)
{
	return read_list(path, add_listed, sources, report);
}

void sources_free(struct sources *sources)
{
	free(sources->list.items);
	arena_free(&sources->paths);
}

int inputs_add_program(struct inputs *inputs, const char *path, struct report *report)
{
	struct programs *programs = inputs->programs;
	text_list texts = { 0 };

	if (programs_add(programs, path, report) < 0)
		return -1;
	program_strings(programs->list.items[programs->list.count - 1], &texts);
	for (size_t i = 0; i < texts.count; i++)
		add_linkage_names(&inputs->program_names, texts.items[i]);
	free(texts.items);
	return 0;
}

void inputs_free(struct inputs *inputs)
{
	sources_free(&inputs->sources);
	programs_free(inputs->programs);
	name_table_free(&inputs->program_names);
}
