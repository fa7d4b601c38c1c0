#include "object/dwarf_forms.h"

enum { FORM_INDIRECT = 0x16, FIRST_GNU_FORM = 0x1f01, FORM_LLVM_ADDRX_OFFSET = 0x2001 };

/* A size is a number of bytes, or one of these. That of a block is the size of its length. */
enum { ULEB = 32, SLEB, ADDRESS, OFFSET, REFERENCE, TEXT };

struct form {
	uint8_t class, size;
};

static const struct form standard_forms[] = {
	[0x01] = { CLASS_NUMBER, ADDRESS },            /* addr */
	[0x03] = { CLASS_BLOCK, 2 },                   /* block2 */
	[0x04] = { CLASS_BLOCK, 4 },                   /* block4 */
	[0x05] = { CLASS_NUMBER, 2 },                  /* data2 */
	[0x06] = { CLASS_NUMBER, 4 },                  /* data4 */
	[0x07] = { CLASS_NUMBER, 8 },                  /* data8 */
	[0x08] = { CLASS_STRING, TEXT },               /* string */
	[0x09] = { CLASS_BLOCK, ULEB },                /* block */
	[0x0a] = { CLASS_BLOCK, 1 },                   /* block1 */
	[0x0b] = { CLASS_NUMBER, 1 },                  /* data1 */
	[0x0c] = { CLASS_NUMBER, 1 },                  /* flag */
	[0x0d] = { CLASS_NUMBER, SLEB },               /* sdata */
	[0x0e] = { CLASS_STRING_OFFSET, OFFSET },      /* strp */
	[0x0f] = { CLASS_NUMBER, ULEB },               /* udata */
	[0x10] = { CLASS_REFERENCE, REFERENCE },       /* ref_addr */
	[0x11] = { CLASS_UNIT_REFERENCE, 1 },          /* ref1 */
	[0x12] = { CLASS_UNIT_REFERENCE, 2 },          /* ref2 */
	[0x13] = { CLASS_UNIT_REFERENCE, 4 },          /* ref4 */
	[0x14] = { CLASS_UNIT_REFERENCE, 8 },          /* ref8 */
	[0x15] = { CLASS_UNIT_REFERENCE, ULEB },       /* ref_udata */
	[0x17] = { CLASS_NUMBER, OFFSET },             /* sec_offset */
	[0x18] = { CLASS_BLOCK, ULEB },                /* exprloc */
	[0x19] = { CLASS_NUMBER, 0 },                  /* flag_present */
	[0x1a] = { CLASS_STRING_INDEX, ULEB },         /* strx */
	[0x1b] = { CLASS_NUMBER, ULEB },               /* addrx */
	[0x1c] = { CLASS_ELSEWHERE, 4 },               /* ref_sup4 */
	[0x1d] = { CLASS_ELSEWHERE, OFFSET },          /* strp_sup */
	[0x1e] = { CLASS_NUMBER, 16 },                 /* data16 */
	[0x1f] = { CLASS_LINE_STRING_OFFSET, OFFSET }, /* line_strp */
	[0x20] = { CLASS_ELSEWHERE, 8 },               /* ref_sig8 */
	[0x21] = { CLASS_NUMBER, 0 },                  /* implicit_const */
	[0x22] = { CLASS_NUMBER, ULEB },               /* loclistx */
	[0x23] = { CLASS_NUMBER, ULEB },               /* rnglistx */
	[0x24] = { CLASS_ELSEWHERE, 8 },               /* ref_sup8 */
	[0x25] = { CLASS_STRING_INDEX, 1 },            /* strx1 */
	[0x26] = { CLASS_STRING_INDEX, 2 },            /* strx2 */
	[0x27] = { CLASS_STRING_INDEX, 3 },            /* strx3 */
	[0x28] = { CLASS_STRING_INDEX, 4 },            /* strx4 */
	[0x29] = { CLASS_NUMBER, 1 },                  /* addrx1 */
	[0x2a] = { CLASS_NUMBER, 2 },                  /* addrx2 */
	[0x2b] = { CLASS_NUMBER, 3 },                  /* addrx3 */
	[0x2c] = { CLASS_NUMBER, 4 },                  /* addrx4 */
};

static const struct form gnu_forms[] = {
	[0x1f01 - FIRST_GNU_FORM] = { CLASS_NUMBER, ULEB },       /* addr_index */
	[0x1f02 - FIRST_GNU_FORM] = { CLASS_STRING_INDEX, ULEB }, /* str_index */
	[0x1f20 - FIRST_GNU_FORM] = { CLASS_ELSEWHERE, OFFSET },  /* ref_alt */
	[0x1f21 - FIRST_GNU_FORM] = { CLASS_ELSEWHERE, OFFSET },  /* strp_alt */
};

static struct form find_form(uint64_t form)
{
	if (form < COUNT_OF(standard_forms))
		return standard_forms[form];
	if (form - FIRST_GNU_FORM < COUNT_OF(gnu_forms))
		return gnu_forms[form - FIRST_GNU_FORM];
	return (struct form){ form == FORM_LLVM_ADDRX_OFFSET ? CLASS_NUMBER : CLASS_UNKNOWN, ULEB };
}

uint64_t dwarf_number(struct cursor *c, unsigned size, const char *field)
{
	struct bytes b = cursor_bytes(c, size, field);
	uint64_t number = 0;

	for (size_t i = 0; i < b.len; i++)
		number = number << 8 | b.data[c->big_endian ? i : b.len - 1 - i];
	return number;
}

uint64_t read_leb(struct cursor *c, bool is_signed, const char *field)
{
	uint64_t number = 0;
	unsigned shift = 0;
	unsigned byte;

	do {
		byte = cursor_u8(c, field);
		if (shift < 64) {
			number |= (uint64_t)(byte & 0x7f) << shift;
			shift += 7;
		}
	} while (byte & 0x80);
	return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

struct bytes dwarf_text(struct cursor *c)
{
	size_t len = strnlen((const char *)c->data + c->pos, cursor_left(c));
	struct bytes text = cursor_bytes(c, len, "a string");

	cursor_u8(c, "a string");
	return text;
}

static uint64_t read_sized(const struct dwarf_unit *unit, unsigned size, struct cursor *c)
{
	static const char field[] = "an attribute";

	if (size == ULEB || size == SLEB)
		return read_leb(c, size == SLEB, field);
	if (size == ADDRESS || (size == REFERENCE && unit->version == 2))
		return dwarf_number(c, unit->address_size, field);
	return dwarf_number(c, size == OFFSET || size == REFERENCE ? unit->offset_size : size,
			    field);
}

struct dwarf_value dwarf_read_value(const struct dwarf_unit *unit, uint64_t form, struct cursor *c)
{
	while (form == FORM_INDIRECT)
		form = cursor_uleb(c, "an attribute");
	struct form known = find_form(form);
	struct dwarf_value value = { .unit = unit, .class = (enum dwarf_class)known.class };

	if (known.size == TEXT)
		value.bytes = dwarf_text(c);
	else if (value.class != CLASS_UNKNOWN)
		value.number = read_sized(unit, known.size, c);
	if (value.class == CLASS_BLOCK)
		value.bytes = cursor_bytes(c, value.number, "an attribute");
	if (form == FORM_LLVM_ADDRX_OFFSET)
		value.number = cursor_u32(c, "an attribute");
	return value;
}
