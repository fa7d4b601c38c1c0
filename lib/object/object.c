#include "object/object.h"

struct bytes string_at_offset(struct bytes table, uint64_t offset)
{
	const char *text = offset < table.len ? (const char *)table.data + offset : "";

	return bytes_of(text, *text ? strnlen(text, table.len - (size_t)offset) : 0);
}

void object_add_section(struct object *object, enum section_id id, struct object_section section)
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

/* A linker may store one name as the end of another, so splitting the names would miss some. */
void object_symbols(struct object *object, text_list *names)
{
	for (size_t i = 0; i < object->symbol_tables.count; i++) {
		struct symbol_table *table = &object->symbol_tables.items[i];
		struct cursor symbols =
			object_cursor(object, object_readable(object, &table->symbols));
		struct bytes text = object_readable(object, &table->names);

		while (cursor_left(&symbols) && !symbols.missing) {
			uint32_t offset = object->kind->next_symbol(object, &symbols);

			if (offset && offset < text.len)
				ARRAY_PUSH(*names, string_at_offset(text, offset));
		}
	}
}

void object_close(struct object *object)
{
	input_close(&object->in);
	input_free(&object->in);
	free(object->covmaps.items);
	free(object->covfuns.items);
	free(object->name_sections.items);
	free(object->symbol_tables.items);
	free(object->debug_ranges.items);
	arena_free(&object->arena);
}
