#include "coverage/tallies.h"

#include "coverage/outline.h"

struct tallier {
	const struct loading *loading;
	score_list *scores;      /* or null */
	uint32_t holders[PARTS]; /* the functions that have those of the current group */
	/* Of the current layout: */
	const struct layout *layout;
	struct outline outline; /* of its main id */
	id_list slots;          /* by region of the main id: its extent */
	id_list branches;       /* those in the main id, and in the macros that it leads to */
	/* Scratch: */
	place_list regions;
	id_list file_ids;
	line_spans spans;
	operand_list operands;
	ARRAY(struct region_counts) counts;
	ARRAY(uint64_t) sums;
};

static void tally(struct tally *tally, uint64_t amount, bool is_covered)
{
	tally->total += amount;
	tally->covered += is_covered ? amount : 0;
}

static void list_branches(struct tallier *t)
{
	const struct region *regions = t->layout->mapping->regions;

	t->branches.count = 0;
	ARRAY_PUSH(t->file_ids, t->layout->main_id);
	while (t->file_ids.count) {
		const struct piece *piece = piece_of(t->loading->instances, t->layout,
						     t->file_ids.items[--t->file_ids.count]);

		for (uint32_t i = piece->first; i < piece->end; i++)
			if (regions[i].kind == REGION_EXPANSION && t->layout->has_macro_branches)
				ARRAY_PUSH(t->file_ids, regions[i].expanded_id);
			else if (region_is_branch(&regions[i]))
				ARRAY_PUSH(t->branches, i);
	}
}

static void start_layout(struct tallier *t, const struct layout *layout)
{
	const struct piece *piece = piece_of(t->loading->instances, layout, layout->main_id);
	const struct region *regions = layout->mapping->regions;

	t->layout = layout;
	ARRAY_RESERVE(t->slots, (size_t)piece->end + 1);
	for (uint32_t i = piece->first; i < piece->end; i++) {
		t->slots.items[i] = NO_SLOT;
		if (region_has_lines(&regions[i]))
			ARRAY_PUSH(t->regions, region_place(&regions[i], i));
	}
	outline_build(&t->outline, &t->regions, t->slots.items);
	list_branches(t);
}

static void tally_lines(struct tallier *t, const struct region_counts *counts, struct tally *lines)
{
	const struct piece *piece = piece_of(t->loading->instances, t->layout, t->layout->main_id);

	t->sums.count = 0;
	ARRAY_EXTEND(t->sums, t->outline.extents.count + 1);
	for (uint32_t i = piece->first; i < piece->end; i++)
		if (t->slots.items[i] != NO_SLOT)
			t->sums.items[t->slots.items[i]] += counts[i].sides[0];
	outline_lines(&t->outline, t->sums.items, &t->spans);
	for (size_t i = 0; i < t->spans.count; i++) {
		const struct line_span *span = &t->spans.items[i];

		tally(lines, (uint64_t)span->last - span->first + 1, span->count);
	}
}

/* The layout's sum, if no other function has a part in that. */
static const struct region_counts *counts_of(struct tallier *t, uint32_t id)
{
	const struct counter_array *array = t->loading->runs[id].array;

	if (id == t->layout->first_instance &&
	    t->loading->instances->items[id].same_layout == NO_INSTANCE)
		return t->loading->counts + t->layout->first_region;
	t->counts.count = 0;
	ARRAY_EXTEND(t->counts, (size_t)t->layout->mapping->region_count + 1);
	if (array)
		add_region_counts(t->layout->mapping, array, &t->operands, t->counts.items);
	return t->counts.items;
}

static void tally_function(struct tallier *t, uint32_t id, struct tally own[PARTS])
{
	const struct function_mapping *function = t->layout->mapping;
	const struct region_counts *counts = counts_of(t, id);

	tally_lines(t, counts, &own[PART_LINES]);
	for (size_t i = 0; i < t->branches.count; i++) {
		const struct region *branch = &function->regions[t->branches.items[i]];
		const uint64_t *sides = counts[t->branches.items[i]].sides;

		tally(&own[PART_BRANCHES], tag_of(branch->counter) != TAG_ZERO, sides[0]);
		tally(&own[PART_BRANCHES], tag_of(branch->false_counter) != TAG_ZERO, sides[1]);
	}
	for (uint32_t i = 0; i < function->region_count; i++)
		if (function->regions[i].kind == REGION_CODE)
			tally(&own[PART_REGIONS], 1, counts[i].sides[0]);
	for (size_t i = 0; t->layout->has_decisions && i < t->loading->decisions[id].count; i++) {
		const struct condition_result *result = &t->loading->decisions[id].items[i];

		if (!result->is_folded && result->decision->file_id == t->layout->main_id)
			tally(&own[PART_MCDC], 1, result->is_covered);
	}
}

static bool ran_alike(const struct layout *layout, const struct function_run *a,
		      const struct function_run *b)
{
	if (!a->array || !b->array)
		return a->array == b->array;
	return !layout->has_decisions &&
	       memcmp(a->array->counters, b->array->counters,
		      layout->mapping->counter_count * sizeof *a->array->counters) == 0;
}

/* Raise `best` to the numbers of each function of the layout. Returns the sum of their counts. */
static uint64_t tally_layout(struct tallier *t, const struct layout *layout,
			     struct tally best[PARTS])
{
	const struct loading *loading = t->loading;
	const struct function_run *previous = NULL;

	start_layout(t, layout);
	for (uint32_t id = layout->first_instance; id != NO_INSTANCE;
	     id = loading->instances->items[id].same_layout) {
		const struct function_run *run = &loading->runs[id];
		uint32_t next = loading->instances->items[id].same_layout;

		if (next != NO_INSTANCE)
			memory_prefetch(loading->runs[next].array);
		if (loading->is_left_out[id] || (previous && ran_alike(layout, run, previous)))
			continue;
		struct tally own[PARTS] = { 0 };

		previous = run;
		tally_function(t, id, own);
		for (int part = 0; part < PARTS; part++) {
			best[part].total = max_u64(best[part].total, own[part].total);
			if (own[part].covered > best[part].covered)
				t->holders[part] = id;
			best[part].covered = max_u64(best[part].covered, own[part].covered);
		}
	}
	return loading->counts[layout->first_region + layout->lead].sides[0];
}

/* Each number of a group is the largest that one of its instantiations has. */
static void tally_group(struct tallier *t, const struct place *members, size_t count,
			struct tally summary[PARTS])
{
	struct tally best[PARTS] = { 0 };
	uint64_t calls = 0;

	for (size_t i = 0; i < count; i++)
		calls +=
			tally_layout(t, &t->loading->instances->layouts.items[members[i].id], best);
	for (int part = 0; t->scores && part < PARTS; part++) {
		struct score score = { position_of_key(members->major), (enum coverage_part)part,
				       t->holders[part], best[part].covered };

		if (score.covered && part != PART_MCDC)
			ARRAY_PUSH(*t->scores, score);
	}
	tally(&best[PART_FUNCTIONS], 1, calls);
	for (int part = 0; part < PARTS; part++) {
		summary[part].total += best[part].total;
		summary[part].covered += best[part].covered;
	}
}

/* Instantiations that start at one place in their defining file are a group. */
static uint64_t group_key(const struct instances *instances, uint32_t id)
{
	const struct layout *layout = &instances->layouts.items[id];
	const struct piece *piece = piece_of(instances, layout, layout->main_id);

	for (uint32_t i = piece->first; i < piece->end; i++)
		if (region_has_lines(&layout->mapping->regions[i]))
			return position_key(layout->mapping->regions[i].start);
	return 0;
}

static void tallier_free(struct tallier *t)
{
	outline_free(&t->outline);
	free(t->slots.items);
	free(t->branches.items);
	free(t->regions.items);
	free(t->file_ids.items);
	free(t->spans.items);
	free(t->operands.items);
	free(t->counts.items);
	free(t->sums.items);
}

void tally_layouts(const struct loading *loading, const id_list *layouts,
		   struct tally summary[PARTS], score_list *scores)
{
	struct tallier t = { .loading = loading, .scores = scores };
	place_list members = { 0 };

	for (size_t i = 0; i < layouts->count; i++)
		ARRAY_PUSH(members, (struct place){ .major = group_key(loading->instances,
								       layouts->items[i]),
						    .id = layouts->items[i] });
	sort_places(&members);
	for (size_t first = 0, end = 0; first < members.count; first = end) {
		while (end < members.count &&
		       members.items[end].major == members.items[first].major)
			end++;
		tally_group(&t, members.items + first, end - first, summary);
	}
	free(members.items);
	tallier_free(&t);
}
