/* The names of a unit's source files, which are in the header of its line table. */
#ifndef OBJECT_DWARF_FILES_H
#define OBJECT_DWARF_FILES_H

#include "object/dwarf.h"

struct dwarf_path {
	struct bytes name;
	uint64_t directory;
};

typedef ARRAY(struct dwarf_path) dwarf_path_list;

/* A cache of one unit's paths. Zero it first. */
struct dwarf_files {
	const struct dwarf_unit *unit;
	dwarf_path_list directories, files;
};

/* Append the path of a file, from the directory of the compilation; nothing if there is none. */
void dwarf_put_file(struct dwarf *d, struct dwarf_files *known, const struct dwarf_value *file,
		    struct buffer *out);
void dwarf_files_free(struct dwarf_files *known);

#endif
