#include "object/elf.h"

#include <assert.h>

#include "base/inflate.h"

enum {
	ET_REL = 1,
	ET_DYN = 3,
	PT_LOAD = 1,
	PF_X = 1,
	NT_GNU_BUILD_ID = 3,
	ELFCOMPRESS_ZLIB = 1,
	ELFCOMPRESS_ZSTD = 2
};
enum { SHT_NULL = 0, SHT_SYMTAB = 2, SHT_NOTE = 7, SHT_NOBITS = 8, SHT_DYNSYM = 11 };
enum { SHF_ALLOC = 2, SHF_COMPRESSED = 0x800, SHN_LORESERVE = 0xff00, SHN_XINDEX = 0xffff };

static const char *const section_names[SECTION_IDS] = {
	LLVM_SECTION_NAMES,
	DWARF_SECTION_NAMES,
	[SECTION_COMMENT] = ".comment",
	[SECTION_PROBE_DESC] = ".pseudo_probe_desc",
};

struct elf_section {
	struct object_section section;
	uint32_t name_offset, type, link;
	uint64_t flags;
};

/* Returns the cursor that read the header, for the caller to check. */
static struct cursor section_at(const struct object *o, uint64_t table, uint64_t number,
				struct elf_section *s)
{
	static const char field[] = "a section header";
	size_t header_size = o->wide ? 64 : 40;
	struct cursor c = object_at(o, table + header_size * number, field);

	*s = (struct elf_section){ .section.present = true,
				   .section.header = bytes_of(c.data + c.pos, header_size) };
	s->name_offset = cursor_u32(&c, field);
	s->type = cursor_u32(&c, field);
	s->flags = object_word(o, &c, field);
	s->section.address = object_word(o, &c, field);
	uint64_t offset = object_word(o, &c, field);

	s->section.size = object_word(o, &c, field);
	s->link = cursor_u32(&c, field);
	cursor_bytes(&c, o->wide ? 20 : 12, field);
	if (!c.missing && s->type != SHT_NULL && s->type != SHT_NOBITS) {
		object_locate(o, &s->section, offset, s->section.size);
		s->section.compressed = s->flags & SHF_COMPRESSED;
	}
	return c;
}

static int read_section(const struct object *o, uint64_t table, uint64_t number,
			struct elf_section *s)
{
	struct cursor c = section_at(o, table, number, s);

	return cursor_check(&c, &o->in);
}

static void find_build_id(struct object *o, struct bytes notes)
{
	for (struct cursor c = object_cursor(o, notes); cursor_left(&c) && !c.missing;) {
		uint64_t owner_len = cursor_u32(&c, "a note");
		uint64_t len = cursor_u32(&c, "a note");
		uint32_t type = cursor_u32(&c, "a note");
		struct bytes owner = cursor_bytes(&c, owner_len + (-owner_len & 3), "a note");
		struct bytes content = cursor_bytes(&c, len, "a note");

		if (type == NT_GNU_BUILD_ID && bytes_equal(owner, bytes_of("GNU", 4)))
			o->build_id = content;
		cursor_bytes(&c, -len & 3, "a note");
	}
}

static void add_section(struct object *o, const struct elf_section *s,
			const struct elf_section *linked)
{
	object_add_section(o, s->section);
	if (s->type == SHT_NOTE)
		find_build_id(o, s->section.content);
	if (s->type != SHT_SYMTAB && s->type != SHT_DYNSYM) {
		ARRAY_PUSH(o->debug_ranges, s->section.header);
		if (s->section.has_content && !s->section.fault && !(s->flags & SHF_ALLOC))
			ARRAY_PUSH(o->debug_ranges, s->section.content);
	} else if (linked) {
		ARRAY_PUSH(o->symbol_tables, (struct symbol_table){ s->section, linked->section });
	}
}

/* Numbers too large for the file's header are in that of the first section. */
static int read_sections(struct object *o, uint64_t table, uint64_t count, uint64_t names_number)
{
	ARRAY(struct elf_section) all = { 0 };
	struct elf_section first, names, s;

	if (read_section(o, table, 0, &first) < 0 ||
	    read_section(o, table, names_number == SHN_XINDEX ? first.link : names_number, &names) <
		    0)
		return -1;
	if (names.section.fault)
		return report_fatal(o->in.report,
				    "%s: the names of its sections do not fit in the file",
				    o->in.name);
	count = count ? count : first.section.size;
	while (all.count < count && read_section(o, table, all.count, &s) == 0) {
		s.section.name = string_at_offset(names.section.content, s.name_offset);
		ARRAY_PUSH(all, s);
	}
	for (size_t i = 0; i < all.count; i++)
		add_section(o, &all.items[i],
			    all.items[i].link < all.count ? &all.items[all.items[i].link] : NULL);
	free(all.items);
	return all.count == count ? 0 : -1;
}

static void find_text_address(struct object *o, struct cursor *all, unsigned size, unsigned count)
{
	static const char field[] = "the program headers";

	for (bool found = false; count > 0; count--) {
		struct cursor c = cursor_section(all, size, field);
		uint32_t type = cursor_u32(&c, field);
		uint32_t flags = o->wide ? cursor_u32(&c, field) : 0;

		object_word(o, &c, field);
		uint64_t address = object_word(o, &c, field);

		cursor_bytes(&c, 12, field);
		flags |= o->wide ? 0 : cursor_u32(&c, field);
		if (!found && type == PT_LOAD && flags & PF_X) {
			o->text_address = address;
			found = true;
		}
	}
}

static bool elf_has_magic(struct bytes file)
{
	return file.len >= 16 && bytes_start_with(file, "\177ELF");
}

static int elf_read(struct object *o)
{
	enum { PHENTSIZE, PHNUM, SHENTSIZE, SHNUM, SHSTRNDX, NUMBERS };
	static const char field[] = "the ELF header";
	struct bytes file = o->image;
	uint16_t numbers[NUMBERS];

	assert(elf_has_magic(file));
	o->wide = file.data[4] == 2;
	o->big_endian = file.data[5] == 2;
	struct cursor c = object_at(o, 16, field);
	uint16_t type = cursor_u16(&c, field);

	o->position_independent = type == ET_DYN;
	o->lacks_addresses = type == ET_REL;
	cursor_bytes(&c, o->wide ? 14 : 10, field);
	struct cursor segments = object_at(o, object_word(o, &c, field), "the program headers");
	uint64_t sections = object_word(o, &c, field);

	cursor_bytes(&c, 6, field);
	for (size_t i = 0; i < NUMBERS; i++)
		numbers[i] = cursor_u16(&c, field);
	find_text_address(o, &segments, numbers[PHENTSIZE], numbers[PHNUM]);
	if (cursor_check(&c, &o->in) < 0 || cursor_check(&segments, &o->in) < 0)
		return -1;
	ARRAY_PUSH(o->debug_ranges, bytes_of(file.data, (size_t)max_u64(c.pos, segments.pos)));
	return sections ? read_sections(o, sections, numbers[SHNUM], numbers[SHSTRNDX]) : 0;
}

static const char *elf_decompress(struct object *o, struct object_section *section)
{
	static const char field[] = "a compression header";
	struct cursor c = object_cursor(o, section->content);
	uint32_t method = cursor_u32(&c, field);

	section->in_zstd = method == ELFCOMPRESS_ZSTD;
	if (method != ELFCOMPRESS_ZLIB)
		return "not compressed with zlib; run objcopy --decompress-debug-sections on a copy";
	cursor_bytes(&c, o->wide ? 4 : 0, field);
	uint64_t size = object_word(o, &c, field);

	object_word(o, &c, field);
	if (c.missing || !inflate_size_possible(cursor_left(&c), size))
		return "its size is impossible";
	unsigned char *plain = arena_allocate(&o->arena, (size_t)size);

	section->content = bytes_of(plain, (size_t)size);
	return inflate_zlib(cursor_bytes(&c, cursor_left(&c), field), plain, (size_t)size);
}

static struct bytes elf_next_symbol(const struct object *o, struct cursor *c, struct bytes names)
{
	uint32_t name = cursor_u32(c, "a symbol");

	cursor_bytes(c, o->wide ? 20 : 12, "a symbol");
	return string_at_offset(names, name ? name : names.len);
}

static bool elf_define_symbol(const struct object *o, struct cursor entry, struct bytes *data)
{
	static const char field[] = "a symbol";
	struct cursor header = object_at(o, o->wide ? 40 : 32, "the ELF header");
	struct cursor rest = entry;
	struct elf_section home;

	cursor_bytes(&rest, o->wide ? 6 : 14, field);
	uint16_t number = cursor_u16(&rest, field);

	cursor_bytes(&entry, o->wide ? 8 : 4, field);
	uint64_t address = object_word(o, &entry, field);
	uint64_t size = object_word(o, &entry, field);

	if (data && number && number < SHN_LORESERVE &&
	    !section_at(o, object_word(o, &header, field), number, &home).missing) {
		struct cursor content = object_cursor(o, home.section.content);

		if (cursor_left(&content)) {
			content = cursor_at(&content, address - home.section.address, field);
			*data = cursor_bytes(&content, size, field);
		}
	}
	return number != 0;
}

static void put_word(const struct object *o, struct buffer *out, uint64_t word)
{
	unsigned size = o->wide ? 8 : 4;

	for (unsigned i = 0; i < size; i++)
		put_byte(out, (unsigned char)(word >> 8 * (o->big_endian ? size - 1 - i : i)));
}

static void elf_put_moved_header(const struct object *o, const struct object_section *section,
				 uint64_t offset, struct buffer *out)
{
	static const char field[] = "a section header";
	struct cursor c = object_cursor(o, section->header);

	put_bytes(out, cursor_bytes(&c, 8, field));
	put_word(o, out, object_word(o, &c, field) & ~(uint64_t)SHF_COMPRESSED);
	put_word(o, out, section->address);
	put_word(o, out, offset);
	put_word(o, out, section->content.len);
}

const struct object_kind elf_kind = { .section_names = section_names,
				      .build_id_option = "-Wl,--build-id",
				      .runs_have_build_id = true,
				      .has_magic = elf_has_magic,
				      .read = elf_read,
				      .decompress = elf_decompress,
				      .next_symbol = elf_next_symbol,
				      .define_symbol = elf_define_symbol,
				      .put_moved_header = elf_put_moved_header };
