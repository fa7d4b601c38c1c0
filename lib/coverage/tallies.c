#include "coverage/tallies.h"

#include "coverage/outline.h"

/* Memory that serves one function after another. */
struct tallier {
	const struct loading *loading;
	place_list regions;
	struct outline outline;
	line_spans spans;
	ARRAY(uint32_t) slots;
	ARRAY(uint64_t) counts;
	ARRAY(uint32_t) file_ids;
};

static void tally(struct tally *tally, uint64_t amount, bool is_covered)
{
	tally->total += amount;
	tally->covered += is_covered ? amount : 0;
}

static void tally_lines(struct tallier *t, const struct instance *instance, struct tally *lines)
{
	const struct piece *piece = piece_of(t->loading->instances, instance, instance->main_id);
	const struct region_counts *counts = t->loading->counts + instance->first_region;
	const struct region *regions = instance->mapping->regions;

	ARRAY_RESERVE(t->slots, (size_t)piece->end + 1);
	for (uint32_t i = piece->first; i < piece->end; i++) {
		t->slots.items[i] = NO_SLOT;
		if (region_has_lines(&regions[i]))
			ARRAY_PUSH(t->regions, region_place(&regions[i], i));
	}
	outline_build(&t->outline, &t->regions, t->slots.items);
	t->counts.count = 0;
	ARRAY_EXTEND(t->counts, t->outline.extents.count + 1);
	for (uint32_t i = piece->first; i < piece->end; i++)
		if (t->slots.items[i] != NO_SLOT)
			t->counts.items[t->slots.items[i]] += counts[i].sides[0];
	outline_lines(&t->outline, t->counts.items, &t->spans);
	for (size_t i = 0; i < t->spans.count; i++) {
		const struct line_span *span = &t->spans.items[i];

		tally(lines, (uint64_t)span->last - span->first + 1, span->count);
	}
}

/* Those in the main id, and in the macros that it leads to. */
static void tally_branches(struct tallier *t, const struct instance *instance,
			   struct tally *branches)
{
	const struct region_counts *counts = t->loading->counts + instance->first_region;

	ARRAY_PUSH(t->file_ids, instance->main_id);
	while (t->file_ids.count) {
		const struct piece *piece = piece_of(t->loading->instances, instance,
						     t->file_ids.items[--t->file_ids.count]);

		for (uint32_t i = piece->first; i < piece->end; i++) {
			const struct region *region = &instance->mapping->regions[i];

			if (region->kind == REGION_EXPANSION && instance->has_macro_branches)
				ARRAY_PUSH(t->file_ids, region->expanded_id);
			if (!region_is_branch(region))
				continue;
			tally(branches, tag_of(region->counter) != TAG_ZERO, counts[i].sides[0]);
			tally(branches, tag_of(region->false_counter) != TAG_ZERO,
			      counts[i].sides[1]);
		}
	}
}

static void tally_function(struct tallier *t, uint32_t id, struct tally own[PARTS])
{
	const struct instance *instance = &t->loading->instances->items[id];
	const struct region_counts *counts = t->loading->counts + instance->first_region;

	tally_lines(t, instance, &own[PART_LINES]);
	tally_branches(t, instance, &own[PART_BRANCHES]);
	for (uint32_t i = 0; i < instance->mapping->region_count; i++)
		if (instance->mapping->regions[i].kind == REGION_CODE)
			tally(&own[PART_REGIONS], 1, counts[i].sides[0]);
	for (size_t i = 0; instance->has_decisions && i < t->loading->decisions[id].count; i++) {
		const struct condition_result *result = &t->loading->decisions[id].items[i];

		if (!result->is_folded && result->decision->file_id == instance->main_id)
			tally(&own[PART_MCDC], 1, result->is_covered);
	}
}

/* Each number of a group is the largest that one of its instantiations has. */
static void tally_group(struct tallier *t, const struct place *members, size_t count,
			struct tally summary[PARTS])
{
	struct tally best[PARTS] = { 0 };
	uint64_t calls = 0;

	for (size_t i = 0; i < count; i++) {
		const struct instance *instance = &t->loading->instances->items[members[i].id];
		struct tally own[PARTS] = { 0 };

		tally_function(t, members[i].id, own);
		calls += t->loading->counts[instance->first_region + instance->lead].sides[0];
		for (int part = 0; part < PARTS; part++) {
			best[part].total = max_u64(best[part].total, own[part].total);
			best[part].covered = max_u64(best[part].covered, own[part].covered);
		}
	}
	tally(&best[PART_FUNCTIONS], 1, calls);
	for (int part = 0; part < PARTS; part++) {
		summary[part].total += best[part].total;
		summary[part].covered += best[part].covered;
	}
}

/* Instantiations that start at one place at home are a group. */
static uint64_t group_key(const struct instances *instances, uint32_t id)
{
	const struct instance *instance = &instances->items[id];
	const struct piece *piece = piece_of(instances, instance, instance->main_id);

	for (uint32_t i = piece->first; i < piece->end; i++)
		if (region_has_lines(&instance->mapping->regions[i]))
			return position_key(instance->mapping->regions[i].start);
	return 0;
}

void tally_functions(const struct loading *loading, const uint32_t *functions, size_t count,
		     struct tally summary[PARTS])
{
	struct tallier t = { .loading = loading };
	place_list members = { 0 };

	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(members,
			   (struct place){ .major = group_key(loading->instances, functions[i]),
					   .id = functions[i] });
	sort_places(&members);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && members.items[end].major == members.items[first].major)
			end++;
		tally_group(&t, members.items + first, end - first, summary);
	}
	free(members.items);
	free(t.regions.items);
	outline_free(&t.outline);
	free(t.spans.items);
	free(t.slots.items);
	free(t.counts.items);
	free(t.file_ids.items);
}
