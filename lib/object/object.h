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
	SECTION_PROF_DATA, /* the same, as the runtime writes them to a raw profile */
	SECTION_PROF_NAMES,
	SECTION_COVMAP,
	SECTION_COVFUN,
	SECTION_COMMENT,
	DWARF_INFO,
	DWARF_ABBREV,
	DWARF_STR,
	DWARF_STR_OFFSETS,
	DWARF_ADDR,
	DWARF_RANGES,
	DWARF_RNGLISTS,
	DWARF_LINE,
	DWARF_LINE_STR,
	SECTION_IDS
};

/* In a separate debug file, the program's data has an address and a size but no content. */
struct object_section {
	struct bytes name, header;
	bool present, has_content, compressed;
	bool in_zstd; /* known once it has been read: a fault to us, but not to the symbolizer */
	uint64_t address, size;
	struct bytes content; /* read it with object_content */
	const char *fault;    /* why it cannot be read, or null */
};

struct symbol_table {
	struct object_section symbols, names;
};

typedef ARRAY(struct bytes) text_list;
typedef ARRAY(struct object_section) section_list;

struct object {
	const struct object_kind *kind;
	struct input in;
	bool wide, big_endian; /* wide: addresses have 8 bytes, not 4 */
	bool position_independent;
	uint64_t text_address; /* of the first executable segment */
	struct bytes build_id;
	struct object_section sections[SECTION_IDS]; /* the first of each */
	/*
	 * What has not been linked can have many sections of coverage, and these are all of them.
	 * `name_sections` has both SECTION_PROF_NAMES and SECTION_NAMES.
	 */
	section_list covmaps, covfuns, name_sections;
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
	/* Put the section's header, changed to say that its plain content is at `offset`. */
	void (*put_moved_header)(const struct object *object, const struct object_section *section,
				 uint64_t offset, struct buffer *out);
};

static inline bool object_has_debug_info(const struct object *object)
{
	return object->sections[DWARF_INFO].has_content;
}

/* Of the sections that have been read. */
static inline bool object_uses_zstd(const struct object *object)
{
	for (size_t id = 0; id < SECTION_IDS; id++)
		if (object->sections[id].in_zstd)
			return true;
	return false;
}

static inline struct cursor object_cursor(const struct object *object, struct bytes b)
{
	return (struct cursor){ .data = b.data, .end = b.len, .big_endian = object->big_endian };
}

/* The string at `offset` of a string table; empty if that is past its end. */
struct bytes string_at_offset(struct bytes table, uint64_t offset);

/* For the readers. Of several the first is kept, unless only a later one has content. */
void object_add_section(struct object *object, enum section_id id, struct object_section section);

/* The content of a section that the job can do without: empty if it has none, or a fault. */
struct bytes object_readable(struct object *object, struct object_section *section);

/* The same for a section that is needed, whose fault is a failure. */
int object_content(struct object *object, struct object_section *section, struct cursor *content,
		   struct report *report);

/* Append the name of each symbol that can be read. */
void object_symbols(struct object *object, text_list *names);
void object_close(struct object *object);

#endif
