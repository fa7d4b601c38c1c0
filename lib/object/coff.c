#include "object/coff.h"

#include "base/sort.h"

enum { MACHINE_I386 = 0x14c, MACHINE_ARMNT = 0x1c4, MACHINE_AMD64 = 0x8664 };
enum { MACHINE_ARM64 = 0xaa64, MACHINE_ARM64EC = 0xa641, PE32_PLUS = 0x20b };
enum { EXPORT_DIRECTORY = 0, DEBUG_DIRECTORY = 6, DIRECTORIES = 7, DEBUG_CODEVIEW = 2 };
enum { DOS_HEADER_SIZE = 64, HEADER_SIZE = 20, BIG_HEADER_SIZE = 56, NAME_SIZE = 8 };

static const char *const section_names[SECTION_IDS] = {
	[SECTION_COUNTERS] = ".lprfc",
	[SECTION_BITMAPS] = ".lprfb",
	[SECTION_RECORDS] = ".lcovd",
	[SECTION_NAMES] = ".lcovn",
	[SECTION_PROF_DATA] = ".lprfd",
	[SECTION_PROF_NAMES] = ".lprfn",
	[SECTION_COVMAP] = ".lcovmap",
	[SECTION_COVFUN] = ".lcovfun",
	DWARF_SECTION_NAMES,
};

struct directory {
	uint32_t rva, size; /* an RVA is an address less the image base */
};

struct mapped_section {
	uint32_t rva;
	struct bytes content;
};

struct coff {
	struct object *object;
	uint16_t machine;
	uint32_t section_count;
	uint64_t image_base;
	struct directory directories[DIRECTORIES];
	struct bytes strings;
	ARRAY(struct mapped_section) mapped; /* of a program, by ascending address */
};

static bool is_program(struct bytes file)
{
	return file.len >= DOS_HEADER_SIZE && bytes_start_with(file, "MZ");
}

static bool is_big_object(struct bytes file)
{
	static const char class_id[] =
		"\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";

	return file.len >= BIG_HEADER_SIZE && load_le32(file.data) == 0xffff0000 &&
	       bytes_start_with(bytes_after(file, 12), class_id);
}

static bool is_wide_machine(uint16_t machine)
{
	return machine == MACHINE_AMD64 || machine == MACHINE_ARM64 || machine == MACHINE_ARM64EC;
}

/* A plain object has no magic number, but starts with its machine and has no optional header. */
static bool coff_has_magic(struct bytes file)
{
	if (file.len < HEADER_SIZE)
		return false;
	uint16_t machine = load_le16(file.data);

	return is_program(file) || is_big_object(file) ||
	       ((is_wide_machine(machine) || machine == MACHINE_I386 || machine == MACHINE_ARMNT) &&
		load_le16(file.data + 16) == 0);
}

/* On i386 the compiler puts an underscore before a C name, unless it also adds "@SIZE". */
static void add_name(const struct coff *coff, struct bytes name)
{
	bool has_prefix = coff->machine == MACHINE_I386 && bytes_start_with(name, "_") &&
			  bytes_find_last(name, '@') == name.len;

	ARRAY_PUSH(coff->object->symbols, bytes_after(name, has_prefix));
}

/* The strings follow the symbols, and start with their own size. */
static void read_symbols(struct coff *coff, uint32_t offset, uint32_t count, size_t symbol_size)
{
	static const char field[] = "the symbol table";
	struct cursor c = object_at(coff->object, offset, field);
	struct bytes symbols = cursor_array(&c, count, symbol_size, field);
	struct cursor size = c;

	coff->strings = cursor_bytes(&c, cursor_u32(&size, field), field);
	for (size_t at = 0; at < symbols.len;) {
		const unsigned char *symbol = symbols.data + at;

		add_name(coff, load_le32(symbol)
				       ? string_at_offset(bytes_of(symbol, NAME_SIZE), 0)
				       : string_at_offset(coff->strings, load_le32(symbol + 4)));
		at += symbol_size * (1 + (size_t)symbol[symbol_size - 1]); /* with auxiliary ones */
	}
}

static int read_optional_header(struct coff *coff, struct cursor c)
{
	static const char field[] = "the optional header";
	struct object *o = coff->object;

	o->wide = cursor_u16(&c, field) == PE32_PLUS;
	cursor_bytes(&c, o->wide ? 22 : 26, field);
	coff->image_base = object_word(o, &c, field);
	cursor_bytes(&c, o->wide ? 76 : 60, field);
	uint32_t count = cursor_u32(&c, field);

	for (uint32_t i = 0; i < count && i < DIRECTORIES; i++) {
		coff->directories[i].rva = cursor_u32(&c, field);
		coff->directories[i].size = cursor_u32(&c, field);
	}
	return cursor_check(&c, &o->in);
}

/* Leaves *c at the section headers. */
static int read_headers(struct coff *coff, struct cursor *c)
{
	static const char field[] = "the COFF header";
	struct object *o = coff->object;
	bool is_big = is_big_object(o->image);

	o->lacks_addresses = !is_program(o->image);
	*c = object_at(o, o->lacks_addresses ? 0 : load_le32(o->image.data + 0x3c), field);
	if (!o->lacks_addresses && cursor_u32(c, field) != load_le32("PE\0") && !c->missing)
		return report_fatal(o->in.report, "%s: a DOS program, without a PE header",
				    o->in.name);
	cursor_bytes(c, is_big ? 6 : 0, field);
	coff->machine = cursor_u16(c, field);
	o->wide = is_wide_machine(coff->machine);
	cursor_bytes(c, is_big ? 36 : 0, field);
	coff->section_count = is_big ? cursor_u32(c, field) : cursor_u16(c, field);
	cursor_bytes(c, is_big ? 0 : 4, field);
	uint32_t symbols = cursor_u32(c, field);
	uint32_t symbol_count = cursor_u32(c, field);

	if (symbols)
		read_symbols(coff, symbols, symbol_count, is_big ? 20 : 18);
	uint16_t optional_size = is_big ? 0 : cursor_u16(c, field);

	cursor_bytes(c, is_big ? 0 : 2, field);
	struct cursor optional = cursor_section(c, optional_size, field);

	return o->lacks_addresses ? cursor_check(c, &o->in) : read_optional_header(coff, optional);
}

/* A long name is in the strings: at "/DECIMAL", or beyond seven digits at "//BASE64". */
static bool find_long_name(const struct coff *coff, struct bytes *name)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	uint64_t offset = 0;

	if (bytes_start_with(*name, "//")) {
		for (size_t i = 2; i < name->len; i++) {
			const char *digit = strchr(digits, name->data[i]);

			if (!digit)
				return false;
			offset = offset * 64 + (uint64_t)(digit - digits);
		}
	} else if (!parse_decimal(bytes_after(*name, 1), &offset)) {
		return false;
	}
	*name = string_at_offset(coff->strings, offset);
	return name->len != 0;
}

/* The runtime finds the ends of these sections by a zero byte that it puts at each. */
static void drop_end_marks(struct object_section *s)
{
	bool is_marked = bytes_are(s->name, section_names[SECTION_COUNTERS]) ||
			 bytes_are(s->name, section_names[SECTION_BITMAPS]) ||
			 bytes_are(s->name, section_names[SECTION_PROF_NAMES]);

	if (!is_marked || s->size < 2 || (s->content.len && s->content.data[0]))
		return;
	s->address++;
	s->size -= 2;
	if (s->content.len)
		s->content =
			bytes_of(s->content.data + 1, (size_t)min_u64(s->content.len - 1, s->size));
}

static int read_section(struct coff *coff, struct cursor *c)
{
	static const char field[] = "a section header";
	struct object *o = coff->object;
	struct object_section s = { .present = true };
	size_t start = c->pos;
	struct bytes name = string_at_offset(cursor_bytes(c, NAME_SIZE, field), 0);
	uint32_t virtual_size = cursor_u32(c, field);
	uint32_t rva = cursor_u32(c, field);
	uint32_t stored_size = cursor_u32(c, field);
	uint32_t offset = cursor_u32(c, field);

	cursor_bytes(c, 16, field);
	if (cursor_check(c, &o->in) < 0)
		return -1;
	if (bytes_start_with(name, "/") && !find_long_name(coff, &name))
		return damage_at(&o->in, start, "the name of a section is not in the file");
	bytes_split(&name, '$', &s.name); /* the rest only orders the pieces for the linker */
	s.address = coff->image_base + rva;
	s.size = o->lacks_addresses ? stored_size : virtual_size;
	if (offset)
		object_locate(o, &s, offset, min_u64(s.size, stored_size));
	if (!o->lacks_addresses) {
		ARRAY_PUSH(coff->mapped, (struct mapped_section){ rva, s.content });
		drop_end_marks(&s);
	}
	object_add_section(o, s);
	return 0;
}

static bool starts_by(const void *section, const void *rva)
{
	return ((const struct mapped_section *)section)->rva <= *(const uint32_t *)rva;
}

/* From an RVA to the end of its section's content; empty if it is in none. */
static struct bytes content_at(const struct coff *coff, uint32_t rva)
{
	size_t low = lower_bound(coff->mapped.items, coff->mapped.count, sizeof *coff->mapped.items,
				 &rva, starts_by);
	const struct mapped_section *s = low ? &coff->mapped.items[low - 1] : NULL;

	return s && rva - s->rva < s->content.len ? bytes_after(s->content, rva - s->rva)
						  : bytes_of_string("");
}

static struct cursor directory(const struct coff *coff, size_t number)
{
	struct cursor c = cursor_over(content_at(coff, coff->directories[number].rva));

	return cursor_section(&c, coff->directories[number].size, "a directory");
}

/* The id is the GUID that names the PDB file. */
static void find_build_id(const struct coff *coff)
{
	static const char field[] = "the debug directory";

	for (struct cursor c = directory(coff, DEBUG_DIRECTORY); cursor_left(&c) && !c.missing;) {
		cursor_bytes(&c, 12, field);
		uint32_t type = cursor_u32(&c, field);

		cursor_bytes(&c, 8, field);
		struct cursor record = object_at(coff->object, cursor_u32(&c, field), field);

		if (type == DEBUG_CODEVIEW && bytes_are(cursor_bytes(&record, 4, field), "RSDS"))
			coff->object->build_id = cursor_bytes(&record, 16, field);
	}
}

/* These are all the names in a DLL whose symbols went to a PDB file. */
static void read_exports(const struct coff *coff)
{
	static const char field[] = "the export directory";
	struct cursor c = directory(coff, EXPORT_DIRECTORY);

	cursor_bytes(&c, 24, field);
	uint32_t count = cursor_u32(&c, field);

	cursor_u32(&c, field);
	struct cursor names = cursor_over(content_at(coff, cursor_u32(&c, field)));

	for (size_t left = cursor_count(&names, count, 4, field); left > 0; left--)
		ARRAY_PUSH(coff->object->symbols,
			   string_at_offset(content_at(coff, cursor_u32(&names, field)), 0));
}

static int coff_read(struct object *o)
{
	struct coff coff = { .object = o };
	struct cursor c;
	int status = read_headers(&coff, &c);

	for (uint32_t i = 0; i < coff.section_count && status == 0; i++)
		status = read_section(&coff, &c);
	find_build_id(&coff);
	read_exports(&coff);
	free(coff.mapped.items);
	return status;
}

const struct object_kind coff_kind = { .section_names = section_names,
				       .build_id_option = "lld-link /build-id",
				       .has_magic = coff_has_magic,
				       .read = coff_read };
