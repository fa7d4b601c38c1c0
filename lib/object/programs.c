#include "object/programs.h"

#include <errno.h>
#include <sys/stat.h>

static void prepare_lock(struct programs *programs)
{
	if (!programs_are_offered(programs))
		pthread_mutex_init(&programs->lock, NULL);
}

void programs_lock(struct programs *programs)
{
	if (programs_are_offered(programs))
		pthread_mutex_lock(&programs->lock);
}

void programs_unlock(struct programs *programs)
{
	if (programs_are_offered(programs))
		pthread_mutex_unlock(&programs->lock);
}

static int open_program(program_list *list, const char *path, struct report *report)
{
	struct program *program = allocate_zeroed(1, sizeof *program);

	ARRAY_PUSH(*list, program);
	return elf_open(&program->elf, arena_copy(&program->arena, path, strlen(path) + 1), report);
}

static void close_last_program(program_list *list)
{
	struct program *program = list->items[--list->count];

	symbolizer_stop(&program->symbolizer);
	elf_close(&program->elf);
	arena_free(&program->arena);
	free(program);
}

int programs_add(struct programs *programs, const char *path, struct report *report)
{
	prepare_lock(programs);
	return open_program(&programs->list, path, report);
}

int programs_add_directory(struct programs *programs, const char *path, struct report *report)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return report_fatal(report, "%s: %s", path, strerror(errno));
	if (!S_ISDIR(status.st_mode))
		return report_fatal(report, "%s: %s", path, strerror(ENOTDIR));
	prepare_lock(programs);
	ARRAY_PUSH(programs->directories, path);
	return 0;
}

void programs_free(struct programs *programs)
{
	if (programs_are_offered(programs))
		pthread_mutex_destroy(&programs->lock);
	while (programs->list.count)
		close_last_program(&programs->list);
	while (programs->found.count)
		close_last_program(&programs->found);
	free((void *)programs->list.items);
	free((void *)programs->found.items);
	free((void *)programs->directories.items);
	*programs = (struct programs){ 0 };
}

void put_build_id(struct buffer *out, struct bytes id)
{
	put_string(out, id.len ? "build id " : "no build id");
	put_hex_bytes(out, id);
}

static int open_found(program_list *found, const char *path, struct bytes build_id,
		      struct report *report)
{
	struct report own = { 0 };

	if (open_program(found, path, &own) == 0 &&
	    !bytes_equal(found->items[found->count - 1]->elf.build_id, build_id))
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
		if (strcmp(list->items[i]->elf.in.name, path) == 0)
			return true;
	return false;
}

static int search_directory(program_list *found, const char *directory, struct bytes build_id,
			    struct report *report)
{
	struct buffer path = { 0 };
	struct stat file;
	int status = 0;

	put_format(&path, "%s/.build-id/%02x/", directory, build_id.data[0]);
	put_hex_bytes(&path, bytes_after(build_id, 1));
	put_string(&path, ".debug");
	if (stat(buffer_string(&path), &file) == 0 && !is_open(found, buffer_string(&path)))
		status = open_found(found, buffer_string(&path), build_id, report);
	buffer_free(&path);
	return status;
}

/* Returns whether *program serves. One that does not is taken only for want of any other. */
static bool choose(const program_list *list, struct bytes build_id,
		   bool (*serves)(const struct elf *), struct program **program)
{
	for (size_t i = 0; i < list->count; i++) {
		if (!bytes_equal(list->items[i]->elf.build_id, build_id))
			continue;
		bool does_serve = serves(&list->items[i]->elf);

		if (does_serve || !*program)
			*program = list->items[i];
		if (does_serve)
			return true;
	}
	return false;
}

int programs_find(struct programs *programs, struct bytes build_id,
		  bool (*serves)(const struct elf *), struct program **program,
		  struct report *report)
{
	size_t next = 0;

	*program = NULL;
	if (build_id.len == 0 || choose(&programs->list, build_id, serves, program))
		return 0;
	while (!choose(&programs->found, build_id, serves, program) &&
	       next < programs->directories.count)
		if (search_directory(&programs->found, programs->directories.items[next++],
				     build_id, report) < 0)
			return -1;
	return 0;
}

int refuse_programs(const struct programs *programs, const struct input *in, struct bytes build_id)
{
	struct buffer text = { 0 };

	put_build_id(&text, build_id);
	for (size_t i = 0; i < programs->list.count; i++) {
		put_format(&text, "%s %s has ", i ? "," : ", but",
			   programs->list.items[i]->elf.in.name);
		put_build_id(&text, programs->list.items[i]->elf.build_id);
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

/* A linker may store one symbol's name as the end of another's, so each symbol is asked. */
static int add_symbols(struct elf *elf, const struct elf_section *table, text_list *texts,
		       struct report *report)
{
	struct cursor symbols, strings;

	if (table->link >= elf->sections.count)
		return 0;
	if (elf_content(elf, table, &symbols, report) < 0 ||
	    elf_content(elf, &elf->sections.items[table->link], &strings, report) < 0)
		return -1;
	while (cursor_left(&symbols) && !symbols.missing) {
		uint32_t offset = cursor_u32(&symbols, "a symbol");

		cursor_bytes(&symbols, elf->wide ? 20 : 12, "a symbol");
		if (offset && offset < strings.end)
			ARRAY_PUSH(*texts, bytes_of(strings.data + offset,
						    strnlen((const char *)strings.data + offset,
							    strings.end - offset)));
	}
	return 0;
}

int program_strings(struct program *program, text_list *texts, struct report *report)
{
	struct elf *elf = &program->elf;
	struct cursor strings;

	for (size_t i = 0; i < elf->sections.count; i++) {
		const struct elf_section *section = &elf->sections.items[i];

		if ((section->type == ELF_SYMTAB || section->type == ELF_DYNSYM) &&
		    add_symbols(elf, section, texts, report) < 0)
			return -1;
	}
	if (elf_content(elf, elf_section(elf, ".debug_str"), &strings, report) < 0)
		return -1;
	for (struct bytes rest = bytes_of(strings.data, strings.end), text;
	     bytes_split(&rest, 0, &text);)
		if (text.len)
			ARRAY_PUSH(*texts, text);
	return 0;
}
