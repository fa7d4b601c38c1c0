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
	SECTION_PROF_DATA, /* the same, for the raw profile; PE adds a zero one at each end */
	SECTION_PROF_NAMES,
	SECTION_COVMAP,
	SECTION_COVFUN,
	SECTION_COMMENT,
	SECTION_PROBE_DESC,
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

/* The names that several kinds share, for their `section_names`. */
/* clang-format off */
#define LLVM_SECTION_NAMES \
	[SECTION_COUNTERS] = "__llvm_prf_cnts", \
	[SECTION_BITMAPS] = "__llvm_prf_bits", \
	[SECTION_RECORDS] = "__llvm_covdata", \
	[SECTION_NAMES] = "__llvm_covnames", \
	[SECTION_PROF_DATA] = "__llvm_prf_data", \
	[SECTION_PROF_NAMES] = "__llvm_prf_names", \
	[SECTION_COVMAP] = "__llvm_covmap", \
	[SECTION_COVFUN] = "__llvm_covfun"
#define DWARF_SECTION_NAMES \
	[DWARF_INFO] = ".debug_info", \
	[DWARF_ABBREV] = ".debug_abbrev", \
	[DWARF_STR] = ".debug_str", \
	[DWARF_STR_OFFSETS] = ".debug_str_offsets", \
	[DWARF_ADDR] = ".debug_addr", \
	[DWARF_RANGES] = ".debug_ranges", \
	[DWARF_RNGLISTS] = ".debug_rnglists", \
	[DWARF_LINE] = ".debug_line", \
	[DWARF_LINE_STR] = ".debug_line_str"
/* clang-format on */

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
	const char *arch;      /* the architecture that is wanted of Mach-O files, or null */
	struct bytes image;    /* the part of `in` that it is: all, a slice, or a member */
	bool wide, big_endian; /* wide: addresses have 8 bytes, not 4 */
	bool position_independent;
	bool lacks_addresses;  /* it has not been linked, or places its data only as it starts */
	bool packs_pointers;   /* only the low half of a stored pointer is part of the address */
	uint64_t text_address; /* of the first executable segment */
	struct bytes build_id;
	struct object_section sections[SECTION_IDS]; /* the first of each */
	/*
	 * What has not been linked can have many sections of coverage, and these are all of them.
	 * `name_sections` has both SECTION_PROF_NAMES and SECTION_NAMES.
	 */
	section_list covmaps, covfuns, name_sections;
	ARRAY(struct symbol_table) symbol_tables;
	text_list symbols;              /* the names that are in no such table */
	ARRAY(struct object *) members; /* of an archive */
	text_list debug_ranges;         /* what a symbolizer needs of the file, less any symbols */
	struct arena arena;             /* for whatever lasts as long as the object */
};

struct object_kind {
	const char *const *section_names; /* by section_id; null if the kind has no such section */
	/* How to link so that raw profiles carry the build id; null if they never do. */
	const char *build_id_option;
	bool runs_have_build_id; /* whenever the program has one */
	bool (*has_magic)(struct bytes file);
	int (*read)(struct object *object); /* reports to object->in */

	/* The rest are null in kinds that have no use for them. */
	/* Replace the section's content. Returns null, or the fault. */
	const char *(*decompress)(struct object *object, struct object_section *section);
	/* Take a symbol off *c. Returns its name, as the compiler knew it, or nothing. */
	struct bytes (*next_symbol)(const struct object *object, struct cursor *c,
				    struct bytes names);
	/* Of an entry that next_symbol takes: is it defined here? Its value goes to any *data. */
	bool (*define_symbol)(const struct object *object, struct cursor entry, struct bytes *data);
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

/* For the readers: a cursor from `offset` of the image. Its positions count from the file's start. */
struct cursor object_at(const struct object *object, uint64_t offset, const char *field);

/* An address, offset or size. */
static inline uint64_t object_word(const struct object *object, struct cursor *c, const char *field)
{
	return object->wide ? cursor_u64(c, field) : cursor_u32(c, field);
}

/* Give the section its content, or a fault if that is not within the image. */
void object_locate(const struct object *object, struct object_section *section, uint64_t offset,
		   uint64_t size);

/* Keep the section if its name is one of the kind's. */
void object_add_section(struct object *object, struct object_section section);

/* The content of a section that the job can do without: empty if it has none, or a fault. */
struct bytes object_readable(struct object *object, struct object_section *section);

/* The same for a section that is needed, whose fault is a failure. */
int object_content(struct object *object, struct object_section *section, struct cursor *content,
		   struct report *report);

/* Append the names of the symbols, less those that are known to be defined elsewhere. */
void object_definitions(struct object *object, text_list *names);

/* The initial value of a variable. Empty without its symbol, or if the kind cannot tell. */
struct bytes object_variable(struct object *object, const char *name);

/* Append what may be a function's name: every readable symbol and string of debug information. */
void object_strings(struct object *object, text_list *texts);
void object_close(struct object *object);

#endif
