/* The profiles of a raw file, with what has been learned from their counters and values. */
#ifndef FORMAT_INSTR_RAW_MODULE_H
#define FORMAT_INSTR_RAW_MODULE_H

#include "format/instr/raw_layout.h"
#include "format/reading.h"

/* A function's share of its module's values. */
struct value_range {
	uint32_t function;
	size_t first, count;
};

struct raw_module {
	struct raw_part part;
	struct raw_layout *layout;
	ARRAY(uint32_t) live; /* the first function, and all that may add to a sum */
	ARRAY(uint32_t) wild; /* those with an impossible count */
	value_list values;    /* their keys are addresses, until raw_resolve_targets */
	ARRAY(struct value_range) ranges;
	bool lacks_values; /* it has value sites, and nothing where their data would be */
	bool is_rest; /* of the module before it: the functions whose records stayed in the program */
};

struct raw_file {
	const struct reading *reading;
	const struct input *in;
	struct raw_cache *cache;
	ARRAY(struct raw_module) modules;
	/* The vtables that one module uses and another has: their hashes, and who has the names. */
	struct keyset shared_vtables;
	ARRAY(const struct raw_layout *) vtable_owners;
	struct arena copies; /* of sections, if the input may shrink */
};

static inline bool raw_has_rest(const struct raw_file *file, size_t m)
{
	return m + 1 < file->modules.count && file->modules.items[m + 1].is_rest;
}

/* The number of a function's counts, which its timestamp is not one of. */
static inline size_t raw_count_of(const struct raw_module *module, size_t function)
{
	return module->layout->functions[function].counter_count -
	       raw_timestamp_counters(&module->part);
}

#endif
