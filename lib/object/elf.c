#include "object/elf.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/inflate.h"

enum {
	SHARED_OBJECT = 3,
	LOADED = 1,
	EXECUTABLE = 1,
	COMPRESSED = 0x800,
	ZLIB = 1,
	GNU_BUILD_ID = 3,
	EXTENDED = 0xffff
};

static struct cursor cursor_in(const struct elf *elf, uint64_t offset, const char *field)
{
	struct cursor whole = cursor_over(input_bytes(&elf->in));

	whole.big_endian = elf->big_endian;
	return cursor_at(&whole, offset, field);
}

/* An address, offset or size. */
static uint64_t elf_word(const struct elf *elf, struct cursor *c, const char *field)
{
	return elf->wide ? cursor_u64(c, field) : cursor_u32(c, field);
}

static int read_section(const struct elf *elf, uint64_t offset, struct elf_section *section,
			uint32_t *name)
{
	static const char field[] = "a section header";
	struct cursor c = cursor_in(elf, offset, field);

	*section = (struct elf_section){ .header = c.pos };
	*name = cursor_u32(&c, field);
	section->type = cursor_u32(&c, field);
	section->flags = elf_word(elf, &c, field);
	section->address = elf_word(elf, &c, field);
	section->offset = elf_word(elf, &c, field);
	section->size = elf_word(elf, &c, field);
	section->link = cursor_u32(&c, field);
	cursor_bytes(&c, elf->wide ? 20 : 12, field);
	if (cursor_check(&c, &elf->in) < 0)
		return -1;
	if (section->type == 0 || section->type == ELF_NOBITS)
		return 0;
	c = cursor_in(elf, section->offset, "a section");
	cursor_bytes(&c, section->size, "a section");
	return cursor_check(&c, &elf->in);
}

static bool has_content(const struct elf_section *section)
{
	return section && section->type != 0 && section->type != ELF_NOBITS;
}

static struct bytes stored_content(const struct elf *elf, const struct elf_section *section)
{
	struct bytes file = input_bytes(&elf->in);

	return has_content(section) ? bytes_of(file.data + section->offset, (size_t)section->size)
				    : bytes_of(file.data, 0);
}

/* Numbers too large for the file's header are in that of the first section. */
static int read_sections(struct elf *elf, uint64_t offset, uint64_t count, uint64_t names_number)
{
	struct elf_section first, names, section;
	uint32_t name;

	elf->section_header_size = elf->wide ? 64 : 40;
	if (offset == 0)
		return 0;
	if (read_section(elf, offset, &first, &name) < 0 ||
	    read_section(elf,
			 offset + elf->section_header_size *
					  (names_number == EXTENDED ? first.link : names_number),
			 &names, &name) < 0)
		return -1;
	for (uint64_t i = 0; i < (count ? count : first.size); i++) {
		struct bytes rest = stored_content(elf, &names);

		if (read_section(elf, offset + elf->section_header_size * i, &section, &name) < 0)
			return -1;
		rest = bytes_after(rest, (size_t)min_u64(name, rest.len));
		bytes_split(&rest, 0, &section.name);
		ARRAY_PUSH(elf->sections, section);
	}
	return 0;
}

static int read_segments(struct elf *elf, uint64_t offset, unsigned size, unsigned count)
{
	static const char field[] = "the program headers";
	struct cursor all = cursor_in(elf, offset, field);

	for (bool found = false; count > 0; count--) {
		struct cursor c = cursor_section(&all, size, field);
		uint32_t type = cursor_u32(&c, field);
		uint32_t flags = elf->wide ? cursor_u32(&c, field) : 0;

		elf_word(elf, &c, field);
		uint64_t address = elf_word(elf, &c, field);

		cursor_bytes(&c, 12, field);
		flags |= elf->wide ? 0 : cursor_u32(&c, field);
		if (!found && type == LOADED && flags & EXECUTABLE) {
			elf->text_address = address;
			found = true;
		}
	}
	elf->headers_end = (size_t)max_u64(elf->headers_end, all.pos);
	return cursor_check(&all, &elf->in);
}

static void find_build_id(struct elf *elf, const struct elf_section *notes)
{
	struct cursor c = cursor_over(stored_content(elf, notes));

	for (c.big_endian = elf->big_endian; cursor_left(&c) && !c.missing;) {
		uint64_t owner_len = cursor_u32(&c, "a note");
		uint64_t len = cursor_u32(&c, "a note");
		uint32_t type = cursor_u32(&c, "a note");
		struct bytes owner = cursor_bytes(&c, owner_len + (-owner_len & 3), "a note");
		struct bytes content = cursor_bytes(&c, len, "a note");

		if (type == GNU_BUILD_ID && bytes_equal(owner, bytes_of("GNU", 4)))
			elf->build_id = content;
		cursor_bytes(&c, -len & 3, "a note");
	}
}

int elf_open(struct elf *elf, const char *path, struct report *report)
{
	static const char field[] = "the ELF header";

	*elf = (struct elf){ .in.fd = -1 };
	if (input_open(&elf->in, path, report) < 0 || input_map_all(&elf->in, 0) < 0)
		return -1;
	close(elf->in.fd); /* there may be more programs than descriptors */
	elf->in.fd = -1;
	struct bytes file = input_bytes(&elf->in);

	if (file.len < 16 || !bytes_start_with(file, "\177ELF"))
		return report_fatal(report, "%s: not an ELF program or library", elf->in.name);
	elf->wide = file.data[4] == 2;
	elf->big_endian = file.data[5] == 2;
	struct cursor c = cursor_in(elf, 16, field);

	elf->position_independent = cursor_u16(&c, field) == SHARED_OBJECT;
	cursor_bytes(&c, elf->wide ? 14 : 10, field);
	uint64_t segments = elf_word(elf, &c, field);
	uint64_t sections = elf_word(elf, &c, field);
	uint16_t numbers[5]; /* size and count of each kind of header; the section of names */

	cursor_bytes(&c, 6, field);
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		numbers[i] = cursor_u16(&c, field);
	elf->headers_end = c.pos;
	if (cursor_check(&c, &elf->in) < 0 ||
	    read_segments(elf, segments, numbers[0], numbers[1]) < 0 ||
	    read_sections(elf, sections, numbers[3], numbers[4]) < 0)
		return -1;
	for (size_t i = 0; i < elf->sections.count; i++)
		if (elf->sections.items[i].type == ELF_NOTE)
			find_build_id(elf, &elf->sections.items[i]);
	return 0;
}

void elf_close(struct elf *elf)
{
	input_close(&elf->in);
	input_free(&elf->in);
	free(elf->sections.items);
	arena_free(&elf->inflated);
}

const struct elf_section *elf_section(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->sections.count; i++)
		if (bytes_are(elf->sections.items[i].name, name) &&
		    has_content(&elf->sections.items[i]))
			return &elf->sections.items[i];
	return NULL;
}

const struct elf_section *elf_placed_section(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->sections.count; i++)
		if (bytes_are(elf->sections.items[i].name, name))
			return &elf->sections.items[i];
	return NULL;
}

int elf_content(struct elf *elf, const struct elf_section *section, struct cursor *content,
		struct report *report)
{
	static const char field[] = "a compression header";
	struct cursor c = cursor_over(stored_content(elf, section));

	c.big_endian = elf->big_endian;
	*content = c;
	if (!has_content(section) || !(section->flags & COMPRESSED))
		return 0;
	uint32_t method = cursor_u32(&c, field);

	cursor_bytes(&c, elf->wide ? 4 : 0, field);
	uint64_t size = elf_word(elf, &c, field);
	const char *fault = "its size is impossible";

	elf_word(elf, &c, field);
	if (method != ZLIB) {
		fault = "not compressed with zlib; run objcopy --decompress-debug-sections on a copy";
	} else if (!c.missing && inflate_size_possible(cursor_left(&c), size)) {
		unsigned char *plain = arena_allocate(&elf->inflated, (size_t)size);

		fault = inflate_zlib(cursor_bytes(&c, cursor_left(&c), field), plain, (size_t)size);
		content->data = plain;
		content->end = (size_t)size;
	}
	return fault ? report_fatal(report, "%s: section %s: %s", elf->in.name,
				    excerpt(section->name).text, fault)
		     : 0;
}
