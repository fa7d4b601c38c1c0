#include "coverage/region_counts.h"

#include "coverage/instances.h"

static inline uint64_t value_of(counter_ref ref, const struct counter_array *array,
				const uint64_t *operands)
{
	size_t index = index_of(ref);

	switch (tag_of(ref)) {
	case TAG_ZERO:
		break;
	case TAG_COUNTER: /* an expression that no region uses may have any */
		return index < array->length ? array->counters[index] : 0;
	case TAG_SUBTRACT:
		return operands[2 * index] - operands[2 * index + 1];
	case TAG_ADD:
		return operands[2 * index] + operands[2 * index + 1];
	}
	return 0;
}

void add_region_counts(const struct function_mapping *function, const struct counter_array *array,
		       operand_list *scratch, struct region_counts *counts)
{
	ARRAY_RESERVE(*scratch, 2 * (size_t)function->expression_count + 1);
	uint64_t *operands = scratch->items;

	for (size_t i = 0; i < function->expression_count; i++) {
		operands[2 * i] = value_of(function->expressions[i].left, array, operands);
		operands[2 * i + 1] = value_of(function->expressions[i].right, array, operands);
	}
	for (uint32_t i = 0; i < function->region_count; i++) {
		const struct region *region = &function->regions[i];

		counts[i].sides[0] += value_of(region->counter, array, operands);
		if (region_is_branch(region))
			counts[i].sides[1] += value_of(region->false_counter, array, operands);
	}
}
