#include "coverage/source_file.h"

#include "base/sort.h"
#include "coverage/tallies.h"

void file_counter_init(struct file_counter *counter, const struct loading *loading,
		       const struct name_table *paths)
{
	size_t regions = loading->instances->region_count + 1;

	*counter = (struct file_counter){ loading, paths, allocate(regions, sizeof(uint32_t)),
					  .uses = allocate(regions, sizeof(uint32_t)) };
}

void file_counter_free(struct file_counter *counter)
{
	free(counter->slots);
	free(counter->uses);
	free(counter->places.items);
	free(counter->spans.items);
	free(counter->sums.items);
}

void source_file_forget(struct source_file *file)
{
	outline_free(&file->outline);
	branch_sites_free(&file->branches);
	file->has_outline = file->has_branches = false;
}

void source_file_free(struct source_file *file)
{
	source_file_forget(file);
	free(file->pieces.items);
	free(file->ran.items);
}

/* A walk through the pieces in a list, except those of functions that are left out. */
struct walk {
	const struct loading *loading;
	const id_list *list;
	size_t next;
	/* The current piece: */
	const struct instance *instance;
	const struct region *regions;       /* all of its function's */
	const struct region_counts *counts; /* likewise */
	uint32_t function, file_id, first, end;
};

static struct walk walk_of(const struct file_question *q, bool only_run)
{
	return (struct walk){ q->counter->loading,
			      .list = only_run ? &q->file->ran : &q->file->pieces };
}

static inline bool next_piece(struct walk *w)
{
	const struct instances *instances = w->loading->instances;

	while (w->next < w->list->count) {
		uint32_t id = w->list->items[w->next++];
		const struct piece *piece = &instances->pieces.items[id];

		if (w->loading->is_left_out[piece->instance])
			continue;
		w->function = piece->instance;
		w->instance = &instances->items[piece->instance];
		w->regions = w->instance->mapping->regions;
		w->counts = w->loading->counts + w->instance->first_region;
		w->file_id = id - w->instance->first_piece;
		w->first = piece->first;
		w->end = piece->end;
		return true;
	}
	return false;
}

static uint64_t *zeroed_sums(struct file_counter *counter, size_t count)
{
	counter->sums.count = 0;
	ARRAY_EXTEND(counter->sums, count + 1);
	return counter->sums.items;
}

static void make_outline(const struct file_question *q)
{
	place_list *places = &q->counter->places;

	for (struct walk w = walk_of(q, false); next_piece(&w);)
		for (uint32_t i = w.first; i < w.end; i++)
			if (region_has_lines(&w.regions[i]))
				ARRAY_PUSH(*places, region_place(&w.regions[i],
								 w.instance->first_region + i));
	outline_build(&q->file->outline, places, q->counter->slots);
	q->file->has_outline = true;
}

static void list_lines(const struct file_question *q, const uint64_t *sums)
{
	line_spans *spans = &q->counter->spans;

	outline_lines(&q->file->outline, sums, spans);
	for (size_t i = 0; i < spans->count; i++) {
		struct line_span span = spans->items[i];

		if (!span.count && q->only_run)
			continue;
		for (uint64_t line = span.first; line <= span.last; line++)
			ARRAY_PUSH(q->out->lines,
				   (struct line_count){ (uint32_t)line, span.count });
	}
}

static void list_regions(const struct file_question *q, const uint64_t *sums)
{
	for (size_t i = 0; i < q->file->outline.extents.count; i++) {
		const struct extent *extent = &q->file->outline.extents.items[i];

		if ((sums[i] || !q->only_run) && extent->kind == REGION_CODE)
			ARRAY_PUSH(q->out->regions,
				   (struct region_count){ extent->start, extent->end, sums[i] });
	}
}

void count_lines_and_regions(const struct file_question *q, bool wants_lines, bool wants_regions)
{
	if (!q->file->has_outline)
		make_outline(q);
	uint64_t *sums = zeroed_sums(q->counter, q->file->outline.extents.count);

	for (struct walk w = walk_of(q, true); next_piece(&w);) {
		const uint32_t *slots = q->counter->slots + w.instance->first_region;

		for (uint32_t i = w.first; i < w.end; i++)
			if (region_has_lines(&w.regions[i]) && slots[i] != NO_SLOT)
				sums[slots[i]] += w.counts[i].sides[0];
	}
	if (wants_lines)
		list_lines(q, sums);
	if (wants_regions)
		list_regions(q, sums);
}

static bool uses_macro_branches(const struct walk *w)
{
	return w->instance->has_macro_branches && w->file_id == w->instance->main_id;
}

static void make_branch_sites(const struct file_question *q)
{
	struct branch_sites *sites = &q->file->branches;

	for (struct walk w = walk_of(q, false); next_piece(&w);) {
		uint32_t *slots = q->counter->slots + w.instance->first_region;

		for (uint32_t i = w.first; i < w.end; i++)
			if (region_is_branch(&w.regions[i]))
				slots[i] = branch_sites_add(sites, &w.regions[i]);
		if (uses_macro_branches(&w))
			branch_sites_add_uses(sites, w.loading->instances, w.instance,
					      q->counter->uses + w.instance->first_region);
	}
	branch_sites_finish(sites);
	q->file->has_branches = true;
}

static void add_sides(uint64_t *sums, size_t site, const struct region_counts *counts)
{
	sums[2 * site] += counts->sides[0];
	sums[2 * site + 1] += counts->sides[1];
}

static void list_branches(const struct file_question *q, const uint64_t *sums)
{
	const struct branch_sites *sites = &q->file->branches;
	uint32_t line = 0;
	uint32_t pair = 0;

	for (size_t i = 0; i < sites->shown.count; i++) {
		size_t id = sites->shown.items[i];
		const struct branch_site *site = &sites->sites.items[id];
		const uint64_t *sides = &sums[2 * id];

		pair = i && site->line == line ? pair + 1 : 0;
		line = site->line;
		if (sides[0] || sides[1] || !q->only_run)
			ARRAY_PUSH(
				q->out->branches,
				(struct branch_count){ line,
						       pair,
						       { sides[0], sides[1] },
						       { !site->is_open[0], !site->is_open[1] } });
	}
}

void count_branches(const struct file_question *q)
{
	if (!q->file->has_branches)
		make_branch_sites(q);
	uint64_t *sums = zeroed_sums(q->counter, 2 * q->file->branches.sites.count);

	for (struct walk w = walk_of(q, true); next_piece(&w);) {
		const uint32_t *slots = q->counter->slots + w.instance->first_region;
		const uint32_t *uses = q->counter->uses + w.instance->first_region;

		for (uint32_t i = w.first; i < w.end; i++)
			if (region_is_branch(&w.regions[i]))
				add_sides(sums, slots[i], &w.counts[i]);
		if (!uses_macro_branches(&w))
			continue;
		for (uint32_t i = 0; i < w.instance->mapping->region_count; i++)
			if (uses[i] != NO_SLOT)
				add_sides(sums, uses[i], &w.counts[i]);
	}
	list_branches(q, sums);
}

void count_functions(const struct file_question *q)
{
	for (struct walk w = walk_of(q, q->only_run); next_piece(&w);) {
		if (w.file_id != 0)
			continue;
		const struct region *lead = &w.regions[w.instance->lead];
		struct function_count function = { lead->start, lead->end.line,
						   shown_name(w.instance->mapping,
							      q->counter->paths),
						   w.counts[w.instance->lead].sides[0] };

		/* rustc has no region around the whole body. */
		for (uint32_t i = w.first; i < w.end; i++)
			if (w.regions[i].end.line > function.last_line)
				function.last_line = w.regions[i].end.line;
		if (function.count || !q->only_run)
			ARRAY_PUSH(q->out->functions, function);
	}
}

static bool is_in_earlier_file_id(const void *item, const void *key)
{
	const struct condition_result *result = item;

	return result->decision->file_id < *(const uint32_t *)key;
}

/* The id of each place says whether the condition is covered. */
static void gather_conditions(const struct walk *w, bool only_covered, place_list *places)
{
	const condition_results *results = &w->loading->decisions[w->function];
	size_t i = lower_bound(results->items, results->count, sizeof *results->items, &w->file_id,
			       is_in_earlier_file_id);

	for (; i < results->count && results->items[i].decision->file_id == w->file_id; i++) {
		const struct condition_result *result = &results->items[i];

		if (!result->is_folded && (result->is_covered || !only_covered))
			ARRAY_PUSH(*places, (struct place){ position_key(result->decision->start),
							    result->condition->condition.id,
							    .id = result->is_covered });
	}
}

void count_conditions(const struct file_question *q)
{
	place_list *places = &q->counter->places;

	for (struct walk w = walk_of(q, q->only_run); next_piece(&w);)
		if (w.instance->has_decisions)
			gather_conditions(&w, q->only_run, places);
	sort_places(places);
	for (size_t i = 0; i < places->count; i++) {
		const struct place *place = &places->items[i];

		if (!i || place->major != place[-1].major || place->minor != place[-1].minor)
			ARRAY_PUSH(q->out->conditions,
				   (struct condition_count){ position_of_key(place->major),
							     (uint32_t)place->minor, 0 });
		q->out->conditions.items[q->out->conditions.count - 1].count += place->id;
	}
	places->count = 0;
}

void count_summary(const struct file_question *q)
{
	id_list at_home = { 0 };

	for (struct walk w = walk_of(q, false); next_piece(&w);)
		if (w.file_id == w.instance->main_id)
			ARRAY_PUSH(at_home, w.function);
	tally_functions(q->counter->loading, at_home.items, at_home.count, q->out->summary);
	free(at_home.items);
}
