/* The functions of the programs as llvm-cov sees them, apart from any profile. */
#ifndef COVERAGE_INSTANCES_H
#define COVERAGE_INSTANCES_H

#include "base/keyset.h"
#include "coverage/mapping.h"

#define NO_INSTANCE UINT32_MAX

typedef ARRAY(uint32_t) id_list;

/* A function, or one instantiation of it. */
struct instance {
	const struct function_mapping *mapping;
	uint32_t layout;
	uint32_t same_layout, same_name; /* the next function that has it, or NO_INSTANCE */
	uint32_t original;               /* the first with this shown name and these paths */
};

/* The regions that some functions share, as most instantiations of a template do. */
struct layout {
	const struct function_mapping *mapping; /* of one of them */
	uint32_t first_instance;
	uint32_t first_region; /* regions are numbered through all layouts */
	uint32_t first_piece;  /* likewise; the piece of a file id is this plus the id */
	uint32_t main_id;      /* the lowest file id that nothing expands: the defining file */
	uint32_t lead;         /* its first region that has lines: that has the function's count */
	bool has_decisions;
	bool has_macro_branches; /* outside the main id */
};

/* The regions of one file id. */
struct piece {
	uint32_t layout;
	uint32_t first, end; /* among the layout's regions */
};

struct instances {
	struct instance *items; /* in the order of the mappings */
	size_t count, region_count;
	ARRAY(struct layout) layouts;
	ARRAY(struct piece) pieces;
	struct keyset names;   /* their hashes */
	id_list first_of_name; /* by the number of a hash */
	id_list copies;        /* the functions that are not their own original */
};

void instances_init(struct instances *instances, const struct mappings *mappings);
void instances_free(struct instances *instances);

static inline const struct layout *layout_of(const struct instances *instances, uint32_t function)
{
	return &instances->layouts.items[instances->items[function].layout];
}

static inline const struct piece *piece_of(const struct instances *instances,
					   const struct layout *layout, uint32_t file_id)
{
	return &instances->pieces.items[layout->first_piece + file_id];
}

static inline bool region_is_branch(const struct region *region)
{
	return region->kind == REGION_BRANCH || region->kind == REGION_CONDITION;
}

/* The name, less the path of its file if it starts with all of that. */
struct name shown_name(const struct function_mapping *function, const struct name_table *paths);

#endif
