/* Decoding and checking the mapping of one function. */
#ifndef COVERAGE_MAPPING_DECODE_H
#define COVERAGE_MAPPING_DECODE_H

#include "coverage/expressions.h"
#include "coverage/file_tables.h"

/* Zero it, then set the first two fields. The rest is scratch. */
struct mapping_decoder {
	struct mappings *mappings;
	const struct input *in;
	struct function_mapping *function;
	struct cursor cursor;
	size_t item;                       /* the offset of what is being read */
	uint64_t region_total, line_total; /* of all functions so far */
	struct expression_order order;
	ARRAY(struct region) regions;
	ARRAY(struct file_id) file_ids;
};

/* Does it only stand in for a function that its translation unit does not use? */
bool mapping_is_dummy(uint64_t hash, struct cursor mapping);

/* Complete `function`, which has its name and hash. */
int mapping_decode(struct mapping_decoder *d, struct cursor mapping, struct file_table *table,
		   struct function_mapping *function);
void mapping_decoder_free(struct mapping_decoder *d);

#endif
