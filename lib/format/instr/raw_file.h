/* A raw file, checked from end to end before anything is taken from it. */
#ifndef FORMAT_INSTR_RAW_FILE_H
#define FORMAT_INSTR_RAW_FILE_H

#include "format/instr/raw_layout.h"

/* A function's share of its module's values. */
struct value_range {
	uint32_t function;
	size_t first, count;
};

/* One profile of the file. */
struct raw_module {
	struct raw_part part;
	struct raw_layout *layout;
	ARRAY(uint32_t) live; /* the functions that have a count other than zero */
	ARRAY(uint32_t) wild; /* those with an impossible one, which are not live */
	value_list values;    /* the key of a call target is its function's number, from 1 */
	ARRAY(struct value_range) ranges;
};

struct raw_file {
	const struct input *in;
	struct raw_cache *cache;
	ARRAY(struct raw_module) modules;
	bool lacks_values;        /* it has value sites, and nothing where their data would be */
	ARRAY(uint64_t) counters; /* scratch */
};

/* Load the whole of `in`. After damage the file holds what can be salvaged. Always free it. */
int raw_file_load(struct raw_file *file, const struct input *in, struct raw_cache *cache);
void raw_file_free(struct raw_file *file);

/* The number of a function's counts, which its timestamp is not one of. */
static inline size_t raw_count_of(const struct raw_module *module, size_t function)
{
	return module->layout->functions[function].counter_count -
	       raw_timestamp_counters(&module->part);
}

/* These return file->counters, which the next call overwrites. */
uint64_t *raw_counts(struct raw_file *file, const struct raw_module *module, size_t function);
uint64_t *raw_uniform_counts(struct raw_file *file, const struct raw_module *module,
			     size_t function);

struct bytes raw_bitmap(const struct raw_module *module, size_t function);

static inline struct func_traits raw_traits(const struct raw_module *module, size_t function)
{
	const struct func_traits *shared = &module->part.traits;
	const uint16_t *sites = module->layout->functions[function].sites;

	return (struct func_traits){ shared->flags,
				     { sites[0], sites[1], sites[2] },
				     shared->source_version,
				     shared->pseudo_count };
}

/* Read the value data at *c, and turn its addresses into functions and vtables. */
int raw_read_values(struct raw_file *file, struct raw_module *module, struct cursor *c);

#endif
