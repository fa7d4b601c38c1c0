#include "object/dwarf_files.h"

static const char field[] = "the header of a line table";

/* Before version 5 both lists count from 1, and end with an empty name. */
static void read_old_paths(struct cursor *c, dwarf_path_list *list, bool are_files)
{
	struct dwarf_path path = { .name = bytes_of_string("") };

	do {
		ARRAY_PUSH(*list, path);
		path.name = dwarf_text(c);
		if (are_files && path.name.len) {
			path.directory = cursor_uleb(c, field);
			cursor_uleb(c, field);
			cursor_uleb(c, field);
		}
	} while (path.name.len);
}

static struct dwarf_path read_path(struct dwarf *d, const struct dwarf_unit *table,
				   struct cursor *c, struct cursor columns, unsigned count)
{
	enum { PATH = 1, DIRECTORY = 2 };
	struct dwarf_path path = { .name = bytes_of_string("") };

	while (count-- > 0) {
		uint64_t content = cursor_uleb(&columns, field);
		struct dwarf_value value = dwarf_read_value(table, cursor_uleb(&columns, field), c);

		if (value.class == CLASS_UNKNOWN)
			dwarf_fail(d, DWARF_LINE, c->pos, "a column of unknown form");
		else if (content == PATH)
			path.name = dwarf_string(d, &value);
		else if (content == DIRECTORY)
			path.directory = value.number;
	}
	return path;
}

static void read_paths(struct dwarf *d, const struct dwarf_unit *table, struct cursor *c,
		       dwarf_path_list *list)
{
	unsigned column_count = cursor_u8(c, field);
	struct cursor columns = *c;

	for (unsigned i = 0; i < 2 * column_count; i++)
		cursor_uleb(c, field);
	size_t count = cursor_count(c, cursor_uleb(c, field), 1, field);

	while (count-- > 0 && dwarf_check(d, DWARF_LINE, c))
		ARRAY_PUSH(*list, read_path(d, table, c, columns, column_count));
}

static void read_table(struct dwarf *d, struct dwarf_files *known, uint64_t offset)
{
	struct dwarf_unit table = *known->unit; /* its values are read like a unit's */
	struct cursor all = dwarf_at(d, DWARF_LINE, offset, field);
	struct cursor c = dwarf_take_unit(&all, &table.offset_size);

	table.version = cursor_u16(&c, field);
	cursor_bytes(&c, table.version >= 5 ? 2 : 0, field);
	c = cursor_section(&c, dwarf_number(&c, table.offset_size, field), field);
	cursor_bytes(&c, table.version >= 4 ? 5 : 4, field);
	unsigned opcodes = cursor_u8(&c, field);

	cursor_bytes(&c, opcodes ? opcodes - 1 : 0, field);
	if (table.version >= 5) {
		read_paths(d, &table, &c, &known->directories);
		read_paths(d, &table, &c, &known->files);
	} else {
		read_old_paths(&c, &known->directories, false);
		read_old_paths(&c, &known->files, true);
	}
	dwarf_check(d, DWARF_LINE, &c);
}

void dwarf_put_file(struct dwarf *d, struct dwarf_files *known, const struct dwarf_value *file,
		    struct buffer *out)
{
	struct dwarf_value table;

	if (known->unit != file->unit) {
		known->unit = file->unit;
		known->directories.count = known->files.count = 0;
		if (dwarf_unit_attribute(d, file->unit, AT_STMT_LIST, &table))
			read_table(d, known, table.number);
	}
	if (file->number >= known->files.count)
		return;
	const struct dwarf_path *path = &known->files.items[file->number];

	if (path->directory && path->directory < known->directories.count &&
	    !bytes_start_with(path->name, "/")) {
		struct bytes directory = known->directories.items[path->directory].name;

		put_bytes(out, directory);
		if (directory.len && directory.data[directory.len - 1] != '/')
			put_byte(out, '/');
	}
	put_bytes(out, path->name);
}

void dwarf_files_free(struct dwarf_files *known)
{
	free(known->directories.items);
	free(known->files.items);
}
