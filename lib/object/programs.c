#include "object/programs.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

#include "object/bundle.h"
#include "object/kinds.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void programs_lock(void)
{
	pthread_mutex_lock(&lock);
}

void programs_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

static int open_program(program_list *list, const char *path, const char *arch,
			struct report *report)
{
	struct program *program = allocate_zeroed(1, sizeof *program);

	ARRAY_PUSH(*list, program);
	return object_open(&program->object, path, arch, report);
}

static void close_last_program(program_list *list)
{
	struct program *program = list->items[--list->count];

	symbolizer_stop(&program->symbolizer);
	object_close(&program->object);
	free(program);
}

int programs_add(struct programs *programs, const char *path, struct report *report)
{
	struct buffer file = { 0 };
	int status = put_program_path(&file, path, report);

	if (status == 0)
		status =
			open_program(&programs->list, buffer_string(&file), programs->arch, report);
	buffer_free(&file);
	return status;
}

int programs_add_directory(struct programs *programs, const char *path, struct report *report)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return report_fatal(report, "%s: %s", path, strerror(errno));
	if (!S_ISDIR(status.st_mode))
		return report_fatal(report, "%s: %s", path, strerror(ENOTDIR));
	ARRAY_PUSH(programs->directories, path);
	return 0;
}

void programs_free(struct programs *programs)
{
	while (programs->list.count)
		close_last_program(&programs->list);
	while (programs->found.count)
		close_last_program(&programs->found);
	free((void *)programs->list.items);
	free((void *)programs->found.items);
	free((void *)programs->directories.items);
	*programs = (struct programs){ 0 };
}

bool has_debug_file(const program_list *programs, const struct object *object)
{
	for (size_t i = 0; i < programs->count && object->build_id.len; i++) {
		const struct object *other = &programs->items[i]->object;

		if (object_has_debug_info(other) && bytes_equal(other->build_id, object->build_id))
			return !object_has_debug_info(object);
	}
	return false;
}

void put_build_id(struct buffer *out, struct bytes id)
{
	put_string(out, id.len ? "build id " : "no build id");
	put_hex_bytes(out, id);
}

static int open_found(struct programs *programs, const char *path, struct bytes build_id,
		      struct report *report)
{
	program_list *found = &programs->found;
	struct report own = { 0 };

	if (open_program(found, path, programs->arch, &own) == 0 &&
	    !bytes_equal(found->items[found->count - 1]->object.build_id, build_id))
		report_failure(&own, FAILURE_FATAL, "%s: its build id is not the one in its name",
			       path);
	if (!own.failure)
		return 0;
	close_last_program(found);
	return report_fatal(report, "%s", own.message);
}

static bool is_open(const program_list *list, const char *path)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i]->object.in.name, path) == 0)
			return true;
	return false;
}

/* Leaves the file's name in *path. */
static bool has_file_for(const char *directory, struct bytes build_id, struct buffer *path)
{
	struct stat file;

	path->len = 0;
	put_format(path, "%s/.build-id/%02x/", directory, build_id.data[0]);
	put_hex_bytes(path, bytes_after(build_id, 1));
	put_string(path, ".debug");
	return stat(buffer_string(path), &file) == 0;
}

bool programs_include(const struct programs *programs, struct bytes build_id)
{
	for (size_t i = 0; i < programs->list.count; i++) {
		const struct object *object = &programs->list.items[i]->object;

		if (bytes_equal(object->build_id, build_id) ||
		    (!build_id.len && object->kind && !object->kind->runs_have_build_id))
			return true;
	}
	return false;
}

bool programs_could_find(const struct programs *programs, struct bytes build_id)
{
	struct buffer path = { 0 };
	bool found = false;

	for (size_t i = 0; build_id.len && !found && i < programs->directories.count; i++)
		found = has_file_for(programs->directories.items[i], build_id, &path);
	buffer_free(&path);
	return found;
}

static int search_directory(struct programs *programs, const char *directory, struct bytes build_id,
			    struct report *report)
{
	struct buffer path = { 0 };
	int status = 0;

	if (has_file_for(directory, build_id, &path) &&
	    !is_open(&programs->found, buffer_string(&path)))
		status = open_found(programs, buffer_string(&path), build_id, report);
	buffer_free(&path);
	return status;
}

/* Returns whether *program is useful. One that is not is taken only if there is no other. */
static bool choose(const program_list *list, struct bytes build_id,
		   bool (*useful)(const struct object *), struct program **program)
{
	for (size_t i = 0; i < list->count; i++) {
		if (!bytes_equal(list->items[i]->object.build_id, build_id))
			continue;
		bool is_useful = useful(&list->items[i]->object);

		if (is_useful || !*program)
			*program = list->items[i];
		if (is_useful)
			return true;
	}
	return false;
}

int programs_find(struct programs *programs, struct bytes build_id,
		  bool (*useful)(const struct object *), struct program **program,
		  struct report *report)
{
	size_t next = 0;

	*program = NULL;
	if (build_id.len == 0 || choose(&programs->list, build_id, useful, program))
		return 0;
	while (!choose(&programs->found, build_id, useful, program) &&
	       next < programs->directories.count)
		if (search_directory(programs, programs->directories.items[next++], build_id,
				     report) < 0)
			return -1;
	return 0;
}

int refuse_programs(const struct programs *programs, const struct input *in, struct bytes build_id)
{
	struct buffer text = { 0 };

	put_build_id(&text, build_id);
	for (size_t i = 0; i < programs->list.count; i++) {
		put_format(&text, "%s %s has ", i ? "," : ", but",
			   programs->list.items[i]->object.in.name);
		put_build_id(&text, programs->list.items[i]->object.build_id);
	}
	for (size_t i = 0; i < programs->directories.count; i++)
		put_format(&text, "%s %s has no file for it",
			   i || programs->list.count ? "," : ", but",
			   programs->directories.items[i]);
	report_failure(in->report, FAILURE_FATAL, "%s: made by a program with %s", in->name,
		       buffer_string(&text));
	buffer_free(&text);
	return -1;
}

/* .comment comes second, as it also names the compilers of libraries without debug information. */
bool program_is_from_clang(struct program *program, const char *version)
{
	struct object *object = &program->object;
	struct bytes text = object_readable(object, &object->sections[DWARF_STR]);
	struct buffer mark = { 0 };

	put_string(&mark, "clang version ");
	if (bytes_find(text, buffer_string(&mark)) == text.len)
		text = object_readable(object, &object->sections[SECTION_COMMENT]);
	put_string(&mark, version);
	bool found = bytes_find(text, buffer_string(&mark)) < text.len;

	buffer_free(&mark);
	return found;
}
