#include "format/heap/summary.h"

#include "base/keyset.h"

/* A hash of each stack that ignores inlining. Free the result. */
static uint64_t *hash_stacks(const struct stack_table *stacks)
{
	uint64_t *hashes = allocate(stacks->nodes.count, sizeof *hashes);

	for (stack_id stack = 0; stack < stacks->nodes.count; stack++) {
		const struct heap_frame *frame = innermost_frame(stacks, stack);
		stack_id outer = stack_at(stacks, stack)->outer;

		hashes[stack] =
			hash_pair(hash_pair(outer == NO_STACK ? 0 : hashes[outer], frame->function),
				  (uint64_t)frame->line << 32 | frame->column);
	}
	return hashes;
}

struct heap_summary summarise_heap(const struct heap_data *data)
{
	struct heap_summary summary = { 0 };
	uint64_t *hashes = hash_stacks(&data->stacks);
	struct keyset seen = { 0 };

	for (size_t i = 0; i < data->sites.count; i++) {
		const struct heap_site *site = &data->sites.items[i];

		if (site->is_call ||
		    keyset_add(&seen, hashes[site->stack]) < summary.fields[HEAP_CONTEXTS])
			continue;
		struct mib mib = site_mib(site);
		bool cold = mib_class(&mib) == HEAP_COLD;
		uint64_t *largest = &summary.fields[cold ? HEAP_LARGEST_COLD : HEAP_LARGEST_WARM];

		summary.fields[HEAP_CONTEXTS]++;
		summary.fields[HEAP_COLD_CONTEXTS] += cold;
		*largest = max_u64(*largest, mib.values[MIB_TOTAL_SIZE]);
	}
	keyset_free(&seen);
	free(hashes);
	return summary;
}
