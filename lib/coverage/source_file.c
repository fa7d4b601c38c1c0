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
	if (file->has_outline)
		outline_free(&file->outline);
	if (file->has_branches)
		branch_sites_free(&file->branches);
	file->has_outline = file->has_branches = false;
}

void source_file_free(struct source_file *file)
{
	source_file_forget(file);
	free(file->functions.items);
	free(file->pieces.items);
	free(file->ran.items);
}

/* A walk through a list of pieces. */
struct walk {
	const struct loading *loading;
	const id_list *list;
	size_t next;
	/* The current piece: */
	const struct layout *layout;
	const struct region *regions;       /* all of its layout's */
	const struct region_counts *counts; /* likewise */
	uint32_t layout_id, file_id, first, end;
};

static struct walk walk_of(const struct file_question *q, bool only_run)
{
	return (struct walk){ q->counter->loading,
			      .list = only_run ? &q->file->ran : &q->file->pieces };
}

static inline bool next_piece(struct walk *w)
{
	const struct instances *instances = w->loading->instances;

	if (w->next == w->list->count)
		return false;
	uint32_t id = w->list->items[w->next++];
	const struct piece *piece = &instances->pieces.items[id];

	w->layout_id = piece->layout;
	w->layout = &instances->layouts.items[piece->layout];
	w->regions = w->layout->mapping->regions;
	w->counts = w->loading->counts + w->layout->first_region;
	w->file_id = id - w->layout->first_piece;
	w->first = piece->first;
	w->end = piece->end;
	return true;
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
				ARRAY_PUSH(*places,
					   region_place(&w.regions[i], w.layout->first_region + i));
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
		const uint32_t *slots = q->counter->slots + w.layout->first_region;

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
	return w->layout->has_macro_branches && w->file_id == w->layout->main_id;
}

static void make_branch_sites(const struct file_question *q)
{
	struct branch_sites *sites = &q->file->branches;

	for (struct walk w = walk_of(q, false); next_piece(&w);) {
		uint32_t *slots = q->counter->slots + w.layout->first_region;

		for (uint32_t i = w.first; i < w.end; i++)
			if (region_is_branch(&w.regions[i]))
				slots[i] = branch_sites_add(sites, &w.regions[i]);
		if (uses_macro_branches(&w))
			branch_sites_add_uses(sites, w.loading->instances, w.layout,
					      q->counter->uses + w.layout->first_region);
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
		const uint32_t *slots = q->counter->slots + w.layout->first_region;
		const uint32_t *uses = q->counter->uses + w.layout->first_region;

		for (uint32_t i = w.first; i < w.end; i++)
			if (region_is_branch(&w.regions[i]))
				add_sides(sums, slots[i], &w.counts[i]);
		if (!uses_macro_branches(&w))
			continue;
		for (uint32_t i = 0; i < w.layout->mapping->region_count; i++)
			if (uses[i] != NO_SLOT)
				add_sides(sums, uses[i], &w.counts[i]);
	}
	list_branches(q, sums);
}

void count_functions(const struct file_question *q)
{
	const struct loading *loading = q->counter->loading;

	for (size_t i = 0; i < q->file->functions.count; i++) {
		uint32_t id = q->file->functions.items[i];
		uint64_t count = loading->runs[id].count;

		if (q->only_run ? !count : loading->is_left_out[id])
			continue;
		const struct function_mapping *function = loading->instances->items[id].mapping;
		const struct layout *layout = layout_of(loading->instances, id);
		struct position start = function->regions[layout->lead].start;

		ARRAY_PUSH(q->out->functions,
			   (struct function_count){ start, shown_name(function, q->counter->paths),
						    count });
	}
}

static bool is_in_earlier_file_id(const void *item, const void *key)
{
	const struct condition_result *result = item;

	return result->decision->file_id < *(const uint32_t *)key;
}

/* The id of each place says whether the condition is covered. */
static void gather_conditions(const struct walk *w, uint32_t function, bool only_covered,
			      place_list *places)
{
	const condition_results *results = &w->loading->decisions[function];
	size_t i = lower_bound(results->items, results->count, sizeof *results->items, &w->file_id,
			       is_in_earlier_file_id);

	for (; i < results->count && results->items[i].decision->file_id == w->file_id; i++) {
		const struct condition_result *result = &results->items[i];

		if (!result->is_folded && (result->is_covered || !only_covered))
			ARRAY_PUSH(*places,
				   (struct place){ position_key(result->decision->start),
						   result->number, .id = result->is_covered });
	}
}

void count_conditions(const struct file_question *q)
{
	place_list *places = &q->counter->places;

	for (struct walk w = walk_of(q, q->only_run); next_piece(&w);) {
		if (!w.layout->has_decisions)
			continue;
		for (uint32_t id = w.layout->first_instance; id != NO_INSTANCE;
		     id = w.loading->instances->items[id].same_layout)
			if (!w.loading->is_left_out[id])
				gather_conditions(&w, id, q->only_run, places);
	}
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

static void tally_at_home(const struct file_question *q, struct tally summary[PARTS],
			  score_list *scores)
{
	id_list at_home = { 0 };

	for (struct walk w = walk_of(q, scores != NULL); next_piece(&w);)
		if (w.file_id == w.layout->main_id)
			ARRAY_PUSH(at_home, w.layout_id);
	tally_layouts(q->counter->loading, &at_home, summary, scores);
	free(at_home.items);
}

void count_summary(const struct file_question *q)
{
	tally_at_home(q, q->out->summary, NULL);
}

void count_scores(const struct file_question *q, score_list *scores)
{
	struct tally unused[PARTS] = { 0 };

	tally_at_home(q, unused, scores);
}
