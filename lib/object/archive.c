#include "object/archive.h"

enum { MAGIC_SIZE = 8, NAME_SIZE = 16 };

static const char *const section_names[SECTION_IDS] = { LLVM_SECTION_NAMES, DWARF_SECTION_NAMES };

struct member {
	struct bytes name, content;
};

/* Long names are in a member of their own, "//", or in the BSD form before the content. */
static int read_member(struct object *o, struct cursor *c, struct bytes long_names,
		       struct member *m)
{
	static const char field[] = "the header of a member";
	size_t start = c->pos;
	uint64_t size, number;

	m->name = trim_blanks(cursor_bytes(c, NAME_SIZE, field));
	cursor_bytes(c, 32, field);
	bool has_size = parse_decimal(trim_blanks(cursor_bytes(c, 10, field)), &size);
	bool has_end = bytes_are(cursor_bytes(c, 2, field), "`\n");

	if (cursor_check(c, &o->in) < 0)
		return -1;
	if (!has_size || !has_end)
		return damage_at(&o->in, start, "not the header of an archive's member");
	struct cursor content = cursor_section(c, size, "a member");

	if (bytes_start_with(m->name, "#1/") && parse_decimal(bytes_after(m->name, 3), &number)) {
		m->name = string_at_offset(cursor_bytes(&content, number, "a member's name"), 0);
	} else if (bytes_start_with(m->name, "/") &&
		   parse_decimal(bytes_after(m->name, 1), &number)) {
		struct bytes rest =
			bytes_after(long_names, (size_t)min_u64(number, long_names.len));

		rest.len = (size_t)min_u64(rest.len, sizeof(struct excerpt));
		bytes_split(&rest, '\n', &m->name);
		m->name = string_at_offset(m->name, 0);
	}
	if (m->name.len > 2 && m->name.data[m->name.len - 1] == '/')
		m->name.len--;
	m->content = cursor_bytes(&content, cursor_left(&content), "a member");
	cursor_bytes(c, size % 2 && cursor_left(c), "a member");
	return cursor_check(&content, &o->in);
}

/* The linker's indexes, and the stubs by which Windows imports from a DLL. */
static bool holds_no_code(const struct member *m)
{
	return bytes_are(m->name, "/") || bytes_are(m->name, "/SYM64") ||
	       bytes_start_with(m->name, "/<") || bytes_start_with(m->name, "__.SYMDEF") ||
	       (m->content.len >= 6 && memcmp(m->content.data, "\0\0\xff\xff\0\0", 6) == 0);
}

static int add_member(struct object *o, const struct member *m, object_reader *read)
{
	struct object *member = allocate_zeroed(1, sizeof *member);
	struct buffer name = { 0 };

	ARRAY_PUSH(o->members, member);
	put_format(&name, "%s(%s)", o->in.name, excerpt(m->name).text);
	put_byte(&name, 0);
	member->in = (struct input){ .name = arena_copy(&o->arena, name.data, name.len),
				     .report = o->in.report,
				     .fd = -1,
				     .mapping = input_bytes(&o->in) };
	buffer_free(&name);
	member->image = m->content;
	member->arch = o->arch;
	int status = read(member);

	member->in = (struct input){ .name = member->in.name, .fd = -1 }; /* it owns no file */
	return status;
}

bool archive_has_magic(struct bytes file)
{
	return bytes_start_with(file, "!<arch>\n") || bytes_start_with(file, "!<thin>\n");
}

int archive_read(struct object *o, object_reader *read)
{
	static const struct object_kind kind = { .section_names = section_names };
	struct cursor c = object_at(o, MAGIC_SIZE, "the magic number");
	struct bytes long_names = bytes_of_string("");
	struct member m;

	o->kind = &kind;
	o->lacks_addresses = true;
	if (bytes_start_with(o->image, "!<thin>"))
		return report_fatal(
			o->in.report,
			"%s: a thin archive holds no code; give the objects that it lists",
			o->in.name);
	while (cursor_left(&c)) {
		if (read_member(o, &c, long_names, &m) < 0)
			return -1;
		if (bytes_are(m.name, "//"))
			long_names = m.content;
		else if (!holds_no_code(&m) && add_member(o, &m, read) < 0)
			return -1;
	}
	return 0;
}
