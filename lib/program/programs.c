#include "program/programs.h"

int programs_add(struct programs *programs, const char *path, struct report *report)
{
	struct program *program = allocate_zeroed(1, sizeof *program);

	if (programs->list.count == 0)
		pthread_mutex_init(&programs->lock, NULL);
	ARRAY_PUSH(programs->list, program);
	return elf_open(&program->elf, path, report);
}

int programs_add_directory(struct programs *programs, const char *path, struct report *report)
{
	(void)report;
	ARRAY_PUSH(programs->directories, path);
	return 0;
}

void programs_free(struct programs *programs)
{
	for (size_t i = 0; i < programs->list.count; i++) {
		symbolizer_stop(&programs->list.items[i]->symbolizer);
		elf_close(&programs->list.items[i]->elf);
		free(programs->list.items[i]);
	}
	if (programs->list.count)
		pthread_mutex_destroy(&programs->lock);
	free((void *)programs->list.items);
	*programs = (struct programs){ 0 };
}

struct program *program_with_id(const struct programs *programs, struct bytes build_id)
{
	for (size_t i = 0; build_id.len && i < programs->list.count; i++)
		if (bytes_equal(programs->list.items[i]->elf.build_id, build_id))
			return programs->list.items[i];
	return NULL;
}

static void put_build_id(struct buffer *out, struct bytes id)
{
	put_string(out, id.len ? "build id " : "no build id");
	for (size_t i = 0; i < id.len; i++)
		put_format(out, "%02x", id.data[i]);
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
