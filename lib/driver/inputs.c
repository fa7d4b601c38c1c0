#include "driver/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/keyset.h"
#include "base/threads.h"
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

/* Not nftw, which gives up at a loop of links and cannot say where. */
struct walk {
	struct sources *sources;
	uint64_t weight;
	struct report *report;
	struct buffer path;
	size_t top_len;                     /* of the input directory, which the path starts with */
	struct keyset numbers, directories; /* the latter by the ids of their device and inode */
};

/* Links may lead to a directory twice, or back to its parent. */
static bool is_first_visit(struct walk *walk, const struct stat *directory)
{
	uint64_t device = keyset_add(&walk->numbers, (uint64_t)directory->st_dev);
	uint64_t inode = keyset_add(&walk->numbers, (uint64_t)directory->st_ino);
	size_t seen = walk->directories.keys.count;

	return keyset_add(&walk->directories, device << 32 | inode) == seen;
}

static int may_be_input(const struct dirent *entry)
{
	struct bytes name = bytes_of_string(entry->d_name);

	return !bytes_are(name, ".") && !bytes_are(name, "..") &&
	       !bytes_start_with(name, OUTPUT_TEMPORARY_PREFIX);
}

static bool is_chosen(struct walk *walk)
{
	return globs_choose(walk->sources->include, buffer_string(&walk->path), walk->top_len);
}

/* The entries of a directory. Asking what each is takes a third of the time of reading a small run. */
struct listing {
	const struct sources *sources;
	const char *path;
	struct dirent **entries;
	bool *is_plain; /* a regular file, not a link, and not the output */
};

static void find_plain_files(struct item_range range, void *context)
{
	const struct listing *l = context;
	int directory = open(l->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct stat file;

	if (directory < 0)
		return;
	for (size_t i = range.first; i < range.end; i++)
		l->is_plain[i] = fstatat(directory, l->entries[i]->d_name, &file,
					 AT_SYMLINK_NOFOLLOW) == 0 &&
				 S_ISREG(file.st_mode) && !sources_is_output(l->sources, &file);
	close(directory);
}

static int visit(struct walk *walk);

static int visit_entries(struct walk *walk)
{
	struct listing l = { walk->sources, buffer_string(&walk->path), NULL, NULL };
	int count = scandir(l.path, &l.entries, may_be_input, alphasort);
	int status = 0;

	if (count < 0 && errno == ENOENT && walk->sources->is_spool)
		return 0;
	if (count < 0)
		return report_fatal(walk->report, "%s: %s", l.path, strerror(errno));
	l.is_plain = allocate_zeroed((size_t)count, sizeof *l.is_plain);
	share_ranges((size_t)count, walk->sources->threads, find_plain_files, &l);
	if (walk->path.data[walk->path.len - 1] != '/')
		put_string(&walk->path, "/");
	for (size_t i = 0, len = walk->path.len; i < (size_t)count; i++) {
		walk->path.len = len;
		put_string(&walk->path, l.entries[i]->d_name);
		if (!l.is_plain[i])
			status = status < 0 ? status : visit(walk);
		else if (is_chosen(walk))
			add_file(walk->sources, buffer_string(&walk->path), walk->weight);
		free(l.entries[i]);
	}
	free((void *)l.entries);
	free(l.is_plain);
	return status;
}

static int visit(struct walk *walk)
{
	const char *path = buffer_string(&walk->path);
	struct stat file;
	bool is_in_spool = walk->sources->is_spool && walk->directories.keys.count;

	if ((is_in_spool ? lstat(path, &file) : stat(path, &file)) < 0) {
		int error = errno;
		bool leads_nowhere = error == ENOENT || error == ENOTDIR || error == ELOOP;

		if (leads_nowhere && (is_in_spool || !is_chosen(walk)))
			return 0;
		if (!leads_nowhere || lstat(path, &file) < 0)
			return report_fatal(walk->report, "%s: %s", path, strerror(error));
		report_warning(walk->report, "%s: a dangling symbolic link; ignored", path);
	} else if (S_ISDIR(file.st_mode)) {
		return is_first_visit(walk, &file) ? visit_entries(walk) : 0;
	} else if (!is_chosen(walk)) {
		return 0;
	} else if (!S_ISREG(file.st_mode)) {
		report_warning(walk->report, "%s: not a regular file; ignored", path);
	} else if (!sources_is_output(walk->sources, &file)) {
		add_file(walk->sources, path, walk->weight);
	}
	return 0;
}

static int add_directory(struct sources *sources, struct source directory, struct report *report)
{
	struct walk walk = { .sources = sources, .weight = directory.weight, .report = report };

	put_string(&walk.path, directory.path);
	while (walk.path.len > 1 && walk.path.data[walk.path.len - 1] == '/')
		walk.path.len--;
	walk.top_len = walk.path.len;
	int status = visit(&walk);

	buffer_free(&walk.path);
	keyset_free(&walk.numbers);
	keyset_free(&walk.directories);
	return status;
}

static int compare_paths(const void *left, const void *right)
{
	return strcmp(((const struct source *)left)->path, ((const struct source *)right)->path);
}

static int add_files(struct sources *sources, struct source source, struct report *report)
{
	size_t first = sources->list.count;
	struct stat status;
	bool standard = is_standard_input(source.path);
	bool found = (standard ? fstat(STDIN_FILENO, &status) : stat(source.path, &status)) == 0;

	/* Now, before the inputs that precede it have been appended to it. */
	if (found && input_check_not_output(input_name(source.path), &status, report) < 0)
		return -1;
	if (standard || !found || !S_ISDIR(status.st_mode)) {
		add_file(sources, source.path, source.weight);
		return 0;
	}
	if (add_directory(sources, source, report) < 0)
		return -1;
	if (sources->is_spool)
		return 0;
	if (sources->list.count == first)
		report_warning(report, "%s: no files in this directory%s", source.path,
			       sources->include && sources->include->count ? " match --include"
									   : "");
	else
		qsort(sources->list.items + first, sources->list.count - first, sizeof source,
		      compare_paths);
	return 0;
}

int sources_add(struct sources *sources, struct source source, struct report *report)
{
	size_t first = sources->list.count;

	if (add_files(sources, source, report) < 0)
		return -1;
	source.path = arena_copy(&sources->paths, source.path, strlen(source.path) + 1);
	ARRAY_PUSH(sources->operands,
		   (struct operand){ source, first, sources->list.count - first });
	return 0;
}

void sources_free(struct sources *sources)
{
	free(sources->operands.items);
	free(sources->list.items);
	arena_free(&sources->paths);
}

int inputs_add_program(struct inputs *inputs, const char *path, struct report *report)
{
	struct programs *programs = inputs->programs;
	text_list texts = { 0 };

	if (programs_add(programs, path, report) < 0)
		return -1;
	object_strings(&programs->list.items[programs->list.count - 1]->object, &texts);
	for (size_t i = 0; i < texts.count; i++)
		add_linkage_names(&inputs->program_names, texts.items[i]);
	free(texts.items);
	return 0;
}

static int check_programs(const program_list *programs, struct report *report)
{
	for (size_t i = 0; i < programs->count; i++) {
		struct input in = programs->items[i]->object.in;

		in.report = report;
		if (input_check_unchanged(&in) < 0)
			return -1;
	}
	return 0;
}

int inputs_check_programs(const struct inputs *inputs, struct report *report)
{
	return check_programs(&inputs->programs->list, report) < 0
		       ? -1
		       : check_programs(&inputs->programs->found, report);
}

void inputs_free(struct inputs *inputs)
{
	sources_free(&inputs->sources);
	programs_free(inputs->programs);
	name_table_free(&inputs->program_names);
}
