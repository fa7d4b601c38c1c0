/* An ELF file of either width and byte order: its sections and its build id. */
#ifndef OBJECT_ELF_H
#define OBJECT_ELF_H

#include "base/arena.h"
#include "base/cursor.h"

enum { ELF_SYMTAB = 2, ELF_NOTE = 7, ELF_NOBITS = 8, ELF_DYNSYM = 11, ELF_ALLOCATED = 2 };

struct elf_section {
	struct bytes name;
	uint32_t type, link;
	uint64_t flags, address, offset, size;
	size_t header; /* the offset of its header */
};

struct elf {
	struct input in;
	bool wide, big_endian;
	bool position_independent;
	uint64_t text_address; /* of the first executable segment */
	size_t headers_end;    /* of the file's header and its segments' */
	size_t section_header_size;
	ARRAY(struct elf_section) sections; /* all lie within the file */
	struct bytes build_id;
	struct arena inflated;
};

/* Always close it. */
int elf_open(struct elf *elf, const char *path, struct report *report);
void elf_close(struct elf *elf);

/* Null if there is none. */
const struct elf_section *elf_section(const struct elf *elf, const char *name);

/* Also one that has only an address and a size, as the program's data has in a debug file. */
const struct elf_section *elf_placed_section(const struct elf *elf, const char *name);

static inline bool elf_has_debug_information(const struct elf *elf)
{
	return elf_section(elf, ".debug_info") != NULL;
}

/* A cursor over a section, inflated if need be; empty for a null one. It lasts as the file does. */
int elf_content(struct elf *elf, const struct elf_section *section, struct cursor *content,
		struct report *report);

#endif
