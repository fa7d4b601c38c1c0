#include "format/instr/conflicts.h"

uint64_t array_sum(const struct counter_array *array)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < array->length; i++)
		sum = saturating_add(sum, array->counters[i]);
	return sum;
}

const struct counter_array *best_array(const struct func *func)
{
	const struct counter_array *best = func->arrays;
	uint64_t best_sum = best->longer ? array_sum(best) : 0;

	for (const struct counter_array *array = best->longer; array; array = array->longer) {
		uint64_t sum = array_sum(array);

		if (sum >= best_sum) {
			best = array;
			best_sum = sum;
		}
	}
	return best;
}

bool attachment_fits(const struct attachment *attachment, const struct counter_array *array)
{
	if (attachment->type == RECORD_UNIFORM)
		return attachment->length == array->length;
	return attachment->type == RECORD_BITMAP || attachment->length == (array->length + 7) / 8;
}

bool has_conflict(const struct func *func)
{
	if (func->arrays->longer)
		return true;
	for (const struct attachment *a = attachments_of(func); a; a = a->next)
		if (!attachment_fits(a, func->arrays) || (a->next && a->next->type == a->type))
			return true;
	return false;
}
