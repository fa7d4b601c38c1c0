#include "coverage/branch_sites.h"

static uint32_t site_at(struct branch_sites *sites, uint32_t outer, struct position start)
{
	uint64_t hash = index_pair(position_key(start), outer);
	struct index_search search = index_search(&sites->index, hash);
	uint32_t id;

	while (sites->sites.items && index_next(&search, &id))
		if (sites->sites.items[id].outer == outer &&
		    position_key(sites->sites.items[id].start) == position_key(start))
			return id;
	id = (uint32_t)sites->sites.count;
	index_add(&sites->index, hash, id);
	ARRAY_PUSH(sites->sites, (struct branch_site){ start, outer, .line = start.line });
	if (outer != NO_SLOT)
		sites->sites.items[id].line = sites->sites.items[outer].line;
	return id;
}

static uint32_t put_branch(struct branch_sites *sites, uint32_t id, const struct region *branch)
{
	sites->sites.items[id].is_open[0] |= tag_of(branch->counter) != TAG_ZERO;
	sites->sites.items[id].is_open[1] |= tag_of(branch->false_counter) != TAG_ZERO;
	return id;
}

uint32_t branch_sites_add(struct branch_sites *sites, const struct region *branch)
{
	return put_branch(sites, site_at(sites, NO_SLOT, branch->start), branch);
}

void branch_sites_add_uses(struct branch_sites *sites, const struct instances *instances,
			   const struct layout *layout, uint32_t *uses)
{
	const struct function_mapping *function = layout->mapping;
	struct visit {
		uint32_t file_id, site;
	} *pending = allocate(function->path_count, sizeof *pending);
	size_t count = 0;

	for (uint32_t i = 0; i < function->region_count; i++)
		uses[i] = NO_SLOT;
	pending[count++] = (struct visit){ layout->main_id, NO_SLOT };
	while (count) {
		struct visit visit = pending[--count];
		const struct piece *piece = piece_of(instances, layout, visit.file_id);

		for (uint32_t i = piece->first; i < piece->end; i++) {
			const struct region *region = &function->regions[i];

			if (region->kind == REGION_EXPANSION)
				pending[count++] =
					(struct visit){ region->expanded_id,
							site_at(sites, visit.site, region->start) };
			else if (region_is_branch(region) && visit.site != NO_SLOT)
				uses[i] = put_branch(sites, visit.site, region);
		}
	}
	free(pending);
}

/* Each site comes before those within it, and these go by their starts. */
void branch_sites_finish(struct branch_sites *sites)
{
	const struct branch_site *all = sites->sites.items;
	uint32_t count = (uint32_t)sites->sites.count;
	struct links {
		uint32_t inner, next;
	} *links = allocate((size_t)count + 1, sizeof *links);
	uint32_t first = NO_SLOT;
	place_list order = { 0 };

	index_free(&sites->index);
	for (uint32_t id = 0; id < count; id++) {
		links[id].inner = NO_SLOT;
		ARRAY_PUSH(order, (struct place){ .major = position_key(all[id].start), .id = id });
	}
	sort_places(&order);
	for (uint32_t i = count; i--;) {
		uint32_t id = order.items[i].id;
		uint32_t *head = all[id].outer == NO_SLOT ? &first : &links[all[id].outer].inner;

		links[id].next = *head;
		*head = id;
	}
	for (uint32_t id = first; id != NO_SLOT;) {
		if (all[id].is_open[0] || all[id].is_open[1])
			ARRAY_PUSH(sites->shown, id);
		if (links[id].inner != NO_SLOT) {
			id = links[id].inner;
			continue;
		}
		while (links[id].next == NO_SLOT && all[id].outer != NO_SLOT)
			id = all[id].outer;
		id = links[id].next;
	}
	free(order.items);
	free(links);
}

void branch_sites_free(struct branch_sites *sites)
{
	free(sites->sites.items);
	free(sites->shown.items);
	index_free(&sites->index);
	*sites = (struct branch_sites){ 0 };
}
