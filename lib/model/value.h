/* One entry of a value profile, in the compact form that readers and the merge share. */
#ifndef MODEL_VALUE_H
#define MODEL_VALUE_H

#include "model/record.h"

struct value {
	uint64_t key; /* a memop size, or the hash of a target; 0 for an unknown target */
	uint64_t count;
	uint32_t rank; /* of an unknown target; else 0 */
	uint16_t site;
	uint8_t kind;
};

typedef ARRAY(struct value) value_list;

/* By kind and site, then as in LLVM's files: the largest count first, then by key. */
void sort_values(struct value *values, size_t count);

/* Number the unknown targets of one function's sites, largest first. This may reorder them. */
void rank_unknown_targets(struct value *values, size_t count);
/* The same, but as they come. The values of each site must be together. */
void number_unknown_targets(struct value *values, size_t count);

/* The line for a value of `func`. `target` is borrowed, and ignored for a size. */
struct record value_record(const struct record *func, const struct value *value,
			   const struct name *target);

/* A line of `type` that belongs to `func`, for the caller to complete. */
static inline struct record record_beside(const struct record *func, enum record_type type)
{
	return (struct record){ .type = type, .name = func->name, .hash = func->hash };
}

#endif
