#include "object/object.h"

struct bytes string_at_offset(struct bytes table, uint64_t offset)
{
	const char *text = offset < table.len ? (const char *)table.data + offset : "";

	return bytes_of(text, *text ? strnlen(text, table.len - (size_t)offset) : 0);
}

struct cursor object_at(const struct object *object, uint64_t offset, const char *field)
{
	struct cursor file = object_cursor(object, input_bytes(&object->in));
	size_t start = (size_t)(object->image.data - file.data);

	file.end = start + object->image.len;
	return cursor_at(&file, saturating_add(start, offset), field);
}

void object_locate(const struct object *object, struct object_section *section, uint64_t offset,
		   uint64_t size)
{
	struct cursor c = object_at(object, offset, "a section");

	section->content = cursor_bytes(&c, size, "a section");
	section->fault = c.missing ? "it does not fit in the file" : NULL;
	section->has_content = true;
}

/* Of several sections with one name the first is taken, unless only a later one has content. */
static void keep_section(struct object *object, enum section_id id, struct object_section section)
{
	if (!object->sections[id].present ||
	    (section.has_content && !object->sections[id].has_content))
		object->sections[id] = section;
	if (!section.has_content)
		return;
	if (id == SECTION_COVMAP)
		ARRAY_PUSH(object->covmaps, section);
	else if (id == SECTION_COVFUN)
		ARRAY_PUSH(object->covfuns, section);
	else if (id == SECTION_PROF_NAMES || id == SECTION_NAMES)
		ARRAY_PUSH(object->name_sections, section);
}

void object_add_section(struct object *object, struct object_section section)
{
	const char *const *names = object->kind->section_names;

	for (enum section_id id = 0; id < SECTION_IDS; id++)
		if (names[id] && bytes_are(section.name, names[id]))
			keep_section(object, id, section);
}

struct bytes object_readable(struct object *object, struct object_section *section)
{
	if (section->compressed && !section->fault)
		section->fault = object->kind->decompress(object, section);
	section->compressed = false;
	if (section->fault || !section->has_content)
		section->content = bytes_of_string("");
	return section->content;
}

int object_content(struct object *object, struct object_section *section, struct cursor *content,
		   struct report *report)
{
	*content = object_cursor(object, object_readable(object, section));
	return section->fault ? report_fatal(report, "%s: section %s: %s", object->in.name,
					     excerpt(section->name).text, section->fault)
			      : 0;
}

struct symbol_query {
	bool only_defined;
	const char *variable; /* if given, its data is wanted */
	struct bytes data;
};

static bool answers(const struct object *object, struct symbol_query *query, struct bytes name,
		    struct cursor entry)
{
	if (query->variable && !bytes_are(name, query->variable))
		return false;
	return !query->only_defined || !object->kind->define_symbol ||
	       object->kind->define_symbol(object, entry, query->variable ? &query->data : NULL);
}

/* A linker may store one name as the end of another, so splitting the names would miss some. */
static void list_symbols(struct object *object, struct symbol_query *query, text_list *names)
{
	for (size_t i = 0; i < object->symbol_tables.count; i++) {
		struct symbol_table *table = &object->symbol_tables.items[i];
		struct cursor symbols =
			object_cursor(object, object_readable(object, &table->symbols));
		struct bytes text = object_readable(object, &table->names);

		while (cursor_left(&symbols) && !symbols.missing) {
			struct cursor entry = symbols;
			struct bytes name = object->kind->next_symbol(object, &symbols, text);

			if (name.len && answers(object, query, name, entry))
				ARRAY_PUSH(*names, name);
		}
	}
	for (size_t i = 0; i < object->symbols.count; i++)
		if (object->symbols.items[i].len)
			ARRAY_PUSH(*names, object->symbols.items[i]);
}

void object_definitions(struct object *object, text_list *names)
{
	list_symbols(object, &(struct symbol_query){ .only_defined = true }, names);
}

struct bytes object_variable(struct object *object, const char *name)
{
	struct symbol_query query = { .only_defined = true, .variable = name };
	text_list names = { 0 };

	list_symbols(object, &query, &names);
	free(names.items);
	return query.data;
}

void object_strings(struct object *object, text_list *texts)
{
	list_symbols(object, &(struct symbol_query){ 0 }, texts);
	for (struct bytes rest = object_readable(object, &object->sections[DWARF_STR]), text;
	     bytes_split(&rest, 0, &text);)
		if (text.len)
			ARRAY_PUSH(*texts, text);
	for (size_t i = 0; i < object->members.count; i++)
		object_strings(object->members.items[i], texts);
}

void object_close(struct object *object)
{
	for (size_t i = 0; i < object->members.count; i++) {
		object_close(object->members.items[i]);
		free(object->members.items[i]);
	}
	free((void *)object->members.items);
	free(object->symbols.items);
	input_close(&object->in);
	input_free(&object->in);
	free(object->covmaps.items);
	free(object->covfuns.items);
	free(object->name_sections.items);
	free(object->symbol_tables.items);
	free(object->debug_ranges.items);
	arena_free(&object->arena);
}
