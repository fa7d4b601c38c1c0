#include "object/macho.h"

#include <inttypes.h>
#include <stdio.h>

enum { MH_OBJECT = 1, LC_SEGMENT = 1, LC_SYMTAB = 2, LC_SEGMENT_64 = 0x19, LC_UUID = 0x1b };
enum { S_ZEROFILL = 1, N_STAB = 0xe0, NAME_SIZE = 16 };
#define LC_DYLD_CHAINED_FIXUPS 0x80000034
#define MH_MAGIC 0xfeedface /* the 64-bit form has the lowest bit set */

static const char *const section_names[SECTION_IDS] = {
	LLVM_SECTION_NAMES,
	[DWARF_INFO] = "__debug_info",
	[DWARF_ABBREV] = "__debug_abbrev",
	[DWARF_STR] = "__debug_str",
	[DWARF_STR_OFFSETS] = "__debug_str_offs",
	[DWARF_ADDR] = "__debug_addr",
	[DWARF_RANGES] = "__debug_ranges",
	[DWARF_RNGLISTS] = "__debug_rnglists",
	[DWARF_LINE] = "__debug_line",
	[DWARF_LINE_STR] = "__debug_line_str",
};

struct excerpt macho_arch(uint32_t type, uint32_t subtype)
{
	enum { X86 = 7, ARM = 12, PPC = 18, ABI64 = 1 << 24, ABI64_32 = 2 << 24, ANY = 1 << 24 };
	static const struct {
		uint32_t type, subtype;
		const char *name;
	} known[] = {
		{ X86, ANY, "i386" },
		{ X86 | ABI64, 8, "x86_64h" },
		{ X86 | ABI64, ANY, "x86_64" },
		{ ARM | ABI64, 2, "arm64e" },
		{ ARM | ABI64, 0, "arm64" },
		{ ARM | ABI64, 1, "arm64" },
		{ ARM | ABI64_32, ANY, "arm64_32" },
		{ ARM, 6, "armv6" },
		{ ARM, 9, "armv7" },
		{ ARM, 11, "armv7s" },
		{ ARM, 12, "armv7k" },
		{ ARM, 14, "armv6m" },
		{ ARM, 15, "armv7m" },
		{ ARM, 16, "armv7em" },
		{ PPC, ANY, "ppc" },
		{ PPC | ABI64, ANY, "ppc64" },
	};
	struct excerpt name;

	subtype &= ANY - 1; /* the top byte lists capabilities */
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (known[i].type == type &&
		    (known[i].subtype == subtype || known[i].subtype == ANY))
			return excerpt(bytes_of_string(known[i].name));
	snprintf(name.text, sizeof name.text, "cpu%" PRIu32 ".%" PRIu32, type, subtype);
	return name;
}

static void read_section(struct object *o, struct cursor *c)
{
	static const char field[] = "a section header";
	struct object_section section = { .present = true };

	section.name = string_at_offset(cursor_bytes(c, NAME_SIZE, field), 0);
	cursor_bytes(c, NAME_SIZE, field);
	section.address = object_word(o, c, field);
	section.size = object_word(o, c, field);
	uint32_t offset = cursor_u32(c, field);

	cursor_bytes(c, 12, field);
	uint8_t type = (uint8_t)cursor_u32(c, field);

	cursor_bytes(c, o->wide ? 12 : 8, field);
	/* A dSYM file describes the program's own sections too, at offset 0. */
	if (offset && type != S_ZEROFILL)
		object_locate(o, &section, offset, section.size);
	object_add_section(o, section);
}

static void read_segment(struct object *o, struct cursor *c)
{
	static const char field[] = "a segment";

	cursor_bytes(c, NAME_SIZE + (o->wide ? 40 : 24), field);
	uint32_t count = cursor_u32(c, field);

	for (cursor_u32(c, field); count > 0 && !c->missing; count--)
		read_section(o, c);
}

static void read_symbol_table(struct object *o, struct cursor *c)
{
	static const char field[] = "the symbol table command";
	struct symbol_table table = { 0 };
	uint32_t symbols = cursor_u32(c, field);
	uint64_t count = cursor_u32(c, field);
	uint32_t names = cursor_u32(c, field);

	object_locate(o, &table.symbols, symbols, count * (o->wide ? 16 : 12));
	object_locate(o, &table.names, names, cursor_u32(c, field));
	ARRAY_PUSH(o->symbol_tables, table);
}

static int read_command(struct object *o, struct cursor *commands)
{
	static const char field[] = "a load command";
	size_t start = commands->pos;
	uint32_t type = cursor_u32(commands, field);
	uint32_t size = cursor_u32(commands, field);

	if (!commands->missing && size < 8)
		return damage_at(&o->in, start, "a load command cannot be %" PRIu32 " bytes long",
				 size);
	struct cursor c = cursor_section(commands, size - 8, field);

	if (cursor_check(commands, &o->in) < 0)
		return -1;
	if (type == (o->wide ? LC_SEGMENT_64 : LC_SEGMENT))
		read_segment(o, &c);
	else if (type == LC_SYMTAB)
		read_symbol_table(o, &c);
	else if (type == LC_UUID)
		o->build_id = cursor_bytes(&c, 16, "the UUID");
	else if (type == LC_DYLD_CHAINED_FIXUPS)
		o->packs_pointers = o->wide;
	return cursor_check(&c, &o->in);
}

static bool has_magic_in(struct bytes file, bool big_endian)
{
	return file.len >= 4 && (load32(file.data, big_endian) & ~1U) == MH_MAGIC;
}

static bool macho_has_magic(struct bytes file)
{
	return has_magic_in(file, false) || has_magic_in(file, true);
}

static int macho_read(struct object *o)
{
	static const char field[] = "the Mach-O header";

	o->big_endian = has_magic_in(o->image, true);
	struct cursor c = object_at(o, 0, field);

	o->wide = cursor_u32(&c, field) & 1;
	uint32_t cpu = cursor_u32(&c, field);
	struct excerpt arch = macho_arch(cpu, cursor_u32(&c, field));

	o->lacks_addresses = cursor_u32(&c, field) == MH_OBJECT;
	uint32_t count = cursor_u32(&c, field);

	cursor_bytes(&c, o->wide ? 12 : 8, field);
	if (cursor_check(&c, &o->in) < 0)
		return -1;
	if (o->arch && strcmp(o->arch, arch.text) != 0)
		return report_fatal(o->in.report, "%s: it has no code for %s, only for %s",
				    o->in.name, o->arch, arch.text);
	for (; count > 0; count--)
		if (read_command(o, &c) < 0)
			return -1;
	return 0;
}

/* The compiler puts an underscore before each name, except those of Objective-C's methods. */
static struct bytes macho_next_symbol(const struct object *o, struct cursor *c, struct bytes names)
{
	struct bytes name = string_at_offset(names, cursor_u32(c, "a symbol"));
	bool is_debug_entry = cursor_u8(c, "a symbol") & N_STAB;

	cursor_bytes(c, o->wide ? 11 : 7, "a symbol");
	return bytes_after(name, is_debug_entry ? name.len : bytes_start_with(name, "_"));
}

const struct object_kind macho_kind = { .section_names = section_names,
					.has_magic = macho_has_magic,
					.read = macho_read,
					.next_symbol = macho_next_symbol };
