/* One entry of a value profile, in the compact form that readers and the merge share. */
#ifndef MODEL_VALUE_H
#define MODEL_VALUE_H

#include "model/record.h"

struct value {
	uint64_t key; /* LLVM's Value: a memop's size, or a target, which is 0 if unknown */
	uint64_t count;
	uint32_t rank; /* of an unknown target; else 0 */
	uint16_t site;
	uint8_t kind;
};

typedef ARRAY(struct value) value_list;

/* By kind and site, then as in LLVM's files: the largest count first, then by key. */
void sort_values(struct value *values, size_t count);

/* By kind and site, then by key and rank. Values that compare equal add up. */
static inline int compare_value_keys(const void *left, const void *right)
{
	const struct value *a = left;
	const struct value *b = right;

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->site != b->site)
		return COMPARE(a->site, b->site);
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->rank, b->rank);
}

void sort_values_by_key(struct value *values, size_t count);

/* Number the unknown targets of one function's sites, largest first. This may reorder them. */
void rank_unknown_targets(struct value *values, size_t count);
/* The same, but as they come. The values of each site must be together. */
void number_unknown_targets(struct value *values, size_t count);

enum record_type value_record_type(enum value_kind kind);

/* VALUE_KINDS if records of this type are no values. */
enum value_kind value_kind_of(enum record_type type);

#endif
