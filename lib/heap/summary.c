#include "heap/summary.h"

struct heap_summary summarise_heap(const struct heap_data *data)
{
	struct heap_summary summary = { 0 };
	bool *seen = allocate_zeroed(data->stacks.nodes.count, sizeof *seen);

	for (size_t i = 0; i < data->sites.count; i++) {
		const struct heap_site *site = &data->sites.items[i];

		if (site->is_call || seen[site->stack])
			continue;
		struct mib mib = site_mib(site);
		bool cold = mib_class(&mib) == HEAP_COLD;
		uint64_t *largest = &summary.fields[cold ? HEAP_LARGEST_COLD : HEAP_LARGEST_WARM];

		seen[site->stack] = true;
		summary.fields[HEAP_CONTEXTS]++;
		summary.fields[HEAP_COLD_CONTEXTS] += cold;
		*largest = max_u64(*largest, mib.values[MIB_TOTAL_SIZE]);
	}
	free(seen);
	return summary;
}
