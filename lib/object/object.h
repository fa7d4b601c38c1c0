/* A program or library of any kind. The reader of its kind fills it in; see kinds.h. */
#ifndef OBJECT_OBJECT_H
#define OBJECT_OBJECT_H

#include "base/arena.h"
#include "base/cursor.h"

enum section_id {
	SECTION_COUNTERS,
	SECTION_BITMAPS,
	SECTION_RECORDS, /* function records and their names, kept for correlation */
	SECTION_NAMES,
	DWARF_INFO,
	DWARF_ABBREV,
	DWARF_STR,
	DWARF_STR_OFFSETS,
	DWARF_ADDR,
	DWARF_LINE,
	DWARF_LINE_STR,
	SECTION_IDS
};

/* In a separate debug file, the program's data has an address and a size but no content. */
struct object_section {
	struct bytes name;
	bool present, has_content, compressed;
	uint64_t address, size;
	struct bytes content; /* read it with object_content */
	const char *fault;    /* why it could not be decompressed, or null */
};

struct symbol_table {
	struct object_section symbols, names;
};

typedef ARRAY(struct bytes) text_list;

struct object {
	const struct object_kind *kind;
	struct input in;
	bool wide, big_endian; /* wide: addresses have 8 bytes, not 4 */
	bool position_independent;
	uint64_t text_address; /* of the first executable segment */
	struct bytes build_id;
	struct object_section sections[SECTION_IDS];
	ARRAY(struct symbol_table) symbol_tables;
	ARRAY(struct bytes)
	debug_ranges;       /* what a symbolizer needs of the file, less any symbols */
	struct arena arena; /* for whatever lasts as long as the object */
};

struct object_kind {
	const char *const *section_names; /* by section_id */
	bool (*has_magic)(struct bytes file);
	int (*read)(struct object *object); /* reports to object->in */
	/* Replace the section's content. Returns null, or the fault. */
	const char *(*decompress)(struct object *object, struct object_section *section);
	/* Take a symbol off *c. Returns the offset of its name, or 0 if it has none. */
	uint32_t (*next_symbol)(const struct object *object, struct cursor *c);
};

static inline bool object_has_debug_info(const struct object *object)
{
	return object->sections[DWARF_INFO].has_content;
}

static inline struct cursor object_cursor(const struct object *object, struct bytes b)
{
	return (struct cursor){ .data = b.data, .end = b.len, .big_endian = object->big_endian };
}

/* The string at `offset` of a string table; empty if that is past its end. */
struct bytes string_at_offset(struct bytes table, uint64_t offset);

/* Decompresses on first use. *content is empty on failure, or if the section has none. */
int object_content(struct object *object, struct object_section *section, struct cursor *content,
		   struct report *report);

/* Append the name of each symbol. */
int object_symbols(struct object *object, text_list *names, struct report *report);
void object_close(struct object *object);

#endif
