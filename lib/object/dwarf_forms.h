/* The forms in which DWARF stores the values of attributes. */
#ifndef OBJECT_DWARF_FORMS_H
#define OBJECT_DWARF_FORMS_H

#include "base/cursor.h"

struct dwarf_unit {
	size_t start, first_entry, end; /* in .debug_info */
	unsigned version, offset_size, address_size;
	uint32_t abbreviations;             /* the number of its table */
	uint64_t string_offsets, addresses; /* where its indexed items start */
};

/* What the number of a value means. */
enum dwarf_class {
	CLASS_UNKNOWN,
	CLASS_NUMBER,
	CLASS_BLOCK,
	CLASS_STRING,
	CLASS_STRING_OFFSET,
	CLASS_LINE_STRING_OFFSET,
	CLASS_STRING_INDEX,
	CLASS_UNIT_REFERENCE,
	CLASS_REFERENCE,
	CLASS_ELSEWHERE, /* it is in a type unit or a supplementary file */
};

struct dwarf_value {
	const struct dwarf_unit *unit;
	enum dwarf_class class;
	uint64_t number;
	struct bytes bytes; /* of a block, or an inline string */
};

uint64_t dwarf_number(struct cursor *c, unsigned size, const char *field);
struct bytes dwarf_text(struct cursor *c);

/* Unlike cursor_uleb it takes any length, since constants may be wider than 64 bits. */
uint64_t read_leb(struct cursor *c, bool is_signed, const char *field);

enum { FORM_IMPLICIT_CONST = 0x21, FORM_SDATA = 0x0d };

/* Take a value off *c. If the form is unknown, so is the class. */
struct dwarf_value dwarf_read_value(const struct dwarf_unit *unit, uint64_t form, struct cursor *c);

#endif
