/*
 * Enough of DWARF 2 to 5 to walk the entries of a linked program and read their attributes.
 * The first fault is reported and sets `failed`; from then on nothing more is found.
 */
#ifndef OBJECT_DWARF_H
#define OBJECT_DWARF_H

#include "base/keyset.h"
#include "object/dwarf_forms.h"
#include "object/object.h"

enum { TAG_SUBPROGRAM = 0x2e, TAG_VARIABLE = 0x34, TAG_LLVM_ANNOTATION = 0x6000 };

enum {
	AT_LOCATION = 0x02,
	AT_NAME = 0x03,
	AT_STMT_LIST = 0x10,
	AT_COMP_DIR = 0x1b,
	AT_CONST_VALUE = 0x1c,
	AT_ABSTRACT_ORIGIN = 0x31,
	AT_DECL_FILE = 0x3a,
	AT_DECL_LINE = 0x3b,
	AT_DECLARATION = 0x3c,
	AT_EXTERNAL = 0x3f,
	AT_SPECIFICATION = 0x47,
	AT_LINKAGE_NAME = 0x6e,
	AT_STR_OFFSETS_BASE = 0x72,
	AT_ADDR_BASE = 0x73,
	AT_DWO_NAME = 0x76,
	AT_MIPS_LINKAGE_NAME = 0x2007,
	AT_GNU_DWO_NAME = 0x2130,
	AT_GNU_ADDR_BASE = 0x2133,
};

struct dwarf_entry {
	const struct dwarf_unit *unit;
	uint64_t tag; /* 0 for the entry that ends a list of children */
	bool has_children;
	size_t start, values; /* in .debug_info */
	size_t forms;         /* in .debug_abbrev */
};

struct dwarf {
	struct object *object;
	struct report *report;
	bool failed;
	ARRAY(struct dwarf_unit) units;
	struct keyset table_offsets;
	ARRAY(struct abbreviation_table) tables;
	size_t abbreviation_bytes; /* of all tables read so far */
};

/* Find the units. Always close `d`. Strings from it last as long as the object. */
int dwarf_open(struct dwarf *d, struct object *object, struct report *report);
void dwarf_close(struct dwarf *d);

/* Returns false, for the caller to pass on. */
bool dwarf_fail(struct dwarf *d, enum section_id section, uint64_t offset, const char *fault);
/* Whether all has gone well, with the reads from `c` too. */
bool dwarf_check(struct dwarf *d, enum section_id section, const struct cursor *c);

/* A cursor from `offset` to the end of a section. */
struct cursor dwarf_at(struct dwarf *d, enum section_id section, uint64_t offset,
		       const char *field);

/* Take a unit or a line table off *c, by the length that it starts with. */
struct cursor dwarf_take_unit(struct cursor *c, unsigned *offset_size);

/* Read the entry at *offset and move on to the next. Returns false at the end of the unit. */
bool dwarf_next(struct dwarf *d, const struct dwarf_unit *unit, size_t *offset,
		struct dwarf_entry *entry);

bool dwarf_attribute(struct dwarf *d, const struct dwarf_entry *entry, unsigned name,
		     struct dwarf_value *value);
/* An attribute of the unit's first entry, which describes the unit itself. */
bool dwarf_unit_attribute(struct dwarf *d, const struct dwarf_unit *unit, unsigned name,
			  struct dwarf_value *value);
/* Also looks in the declaration, or the abstract instance, that the entry refers to. */
bool dwarf_inherited(struct dwarf *d, const struct dwarf_entry *entry, unsigned name,
		     struct dwarf_value *value);

/* Is the entry a function, perhaps only an inlined one? *name is then the linker's, if known. */
bool dwarf_defines_function(struct dwarf *d, const struct dwarf_entry *entry, struct bytes *name);

/* Empty if the value is no string. */
struct bytes dwarf_string(struct dwarf *d, const struct dwarf_value *value);

/* Returns false if the value does not give a fixed address. */
bool dwarf_address(struct dwarf *d, const struct dwarf_value *location, uint64_t *address);

#endif
