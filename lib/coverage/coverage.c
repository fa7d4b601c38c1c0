#include "coverage/coverage.h"

#include "base/sort.h"
#include "coverage/source_file.h"

struct coverage {
	const struct name_table *paths;
	struct instances instances;
	struct loading loading;
	struct file_counter counter;
	struct source_file *files; /* by the id of the path */
	size_t path_count;
	struct sort_item *sorted_paths;
	id_list shown; /* the paths of the functions that are not left out, sorted */
	bool *is_kept; /* by layout: the files have its pieces */
};

struct coverage *coverage_new(const struct mappings *mappings)
{
	struct coverage *c = allocate_zeroed(1, sizeof *c);

	c->paths = &mappings->paths;
	c->path_count = name_table_size(c->paths);
	instances_init(&c->instances, mappings);
	loading_init(&c->loading, &c->instances);
	file_counter_init(&c->counter, &c->loading, c->paths);
	c->is_kept = allocate_zeroed(c->instances.layouts.count + 1, sizeof *c->is_kept);
	c->files = allocate_zeroed(c->path_count + 1, sizeof *c->files);
	for (uint32_t id = 0; id < c->instances.count; id++)
		ARRAY_PUSH(c->files[mappings->functions.items[id].paths[0]].functions, id);
	c->sorted_paths = allocate(c->path_count + 1, sizeof *c->sorted_paths);
	for (name_id path = 0; path < c->path_count; path++)
		c->sorted_paths[path] = sort_item(name_at(c->paths, path)->text, path);
	sort_strings(c->sorted_paths, c->path_count, 1);
	return c;
}

void coverage_free(struct coverage *coverage)
{
	if (!coverage)
		return;
	for (size_t path = 0; path < coverage->path_count; path++)
		source_file_free(&coverage->files[path]);
	file_counter_free(&coverage->counter);
	loading_free(&coverage->loading);
	instances_free(&coverage->instances);
	free(coverage->files);
	free(coverage->sorted_paths);
	free(coverage->shown.items);
	free(coverage->is_kept);
	free(coverage);
}

static bool has_kept_function(const struct coverage *c, const struct layout *layout)
{
	uint32_t id = layout->first_instance;

	while (id != NO_INSTANCE && c->loading.is_left_out[id])
		id = c->instances.items[id].same_layout;
	return id != NO_INSTANCE;
}

/* Returns whether some layout has lost its last function, or got one back. Its files are told. */
static bool update_kept(struct coverage *c)
{
	bool has_changed = false;

	for (size_t id = 0; id < c->instances.layouts.count; id++) {
		const struct layout *layout = &c->instances.layouts.items[id];

		if (c->is_kept[id] == has_kept_function(c, layout))
			continue;
		c->is_kept[id] = !c->is_kept[id];
		has_changed = true;
		for (uint32_t i = 0; i < layout->mapping->path_count; i++)
			source_file_forget(&c->files[layout->mapping->paths[i]]);
	}
	return has_changed;
}

static void deal_pieces(struct coverage *c)
{
	for (size_t path = 0; path < c->path_count; path++)
		c->files[path].pieces.count = 0;
	for (size_t id = 0; id < c->instances.layouts.count; id++) {
		const struct layout *layout = &c->instances.layouts.items[id];

		for (uint32_t i = 0; c->is_kept[id] && i < layout->mapping->path_count; i++)
			ARRAY_PUSH(c->files[layout->mapping->paths[i]].pieces,
				   layout->first_piece + i);
	}
	c->shown.count = 0;
	for (size_t i = 0; i < c->path_count; i++)
		if (c->files[c->sorted_paths[i].id].pieces.count)
			ARRAY_PUSH(c->shown, c->sorted_paths[i].id);
}

static void deal_pieces_that_ran(struct coverage *c)
{
	for (size_t path = 0; path < c->path_count; path++)
		c->files[path].ran.count = 0;
	for (size_t i = 0; i < c->loading.ran_layouts.count; i++) {
		const struct layout *layout =
			&c->instances.layouts.items[c->loading.ran_layouts.items[i]];

		for (uint32_t id = 0; id < layout->mapping->path_count; id++)
			ARRAY_PUSH(c->files[layout->mapping->paths[id]].ran,
				   layout->first_piece + id);
	}
}

int coverage_count(struct coverage *coverage, const struct profile *profile,
		   struct coverage_match *match, struct report *report)
{
	struct loading *loading = &coverage->loading;

	if (load_profile(loading, profile, report) < 0)
		return -1;
	if (update_kept(coverage))
		deal_pieces(coverage);
	deal_pieces_that_ran(coverage);
	*match = (struct coverage_match){ loading->found, loading->mismatched.items,
					  loading->mismatched.count };
	return 0;
}

size_t coverage_file_count(const struct coverage *coverage)
{
	return coverage->shown.count;
}

struct bytes coverage_file_path(const struct coverage *coverage, size_t file)
{
	return name_at(coverage->paths, coverage->shown.items[file])->text;
}

void coverage_of_file(struct coverage *coverage, size_t file, unsigned wanted,
		      struct file_coverage *out)
{
	struct file_question question = { &coverage->counter,
					  &coverage->files[coverage->shown.items[file]],
					  wanted & WANT_ONLY_RUN, out };
	bool wants_lines = wanted & 1U << PART_LINES;
	bool wants_regions = wanted & 1U << PART_REGIONS;

	out->path = coverage_file_path(coverage, file);
	out->lines.count = out->branches.count = out->functions.count = 0;
	out->regions.count = out->conditions.count = 0;
	memset(out->summary, 0, sizeof out->summary);
	if (wanted & WANT_SUMMARY)
		count_summary(&question);
	if (question.only_run && !question.file->ran.count)
		return;
	if (wants_lines || wants_regions)
		count_lines_and_regions(&question, wants_lines, wants_regions);
	if (wanted & 1U << PART_BRANCHES)
		count_branches(&question);
	if (wanted & 1U << PART_FUNCTIONS)
		count_functions(&question);
	if (wanted & 1U << PART_MCDC)
		count_conditions(&question);
}

void coverage_scores(struct coverage *coverage, size_t file, score_list *scores)
{
	struct file_question question = { &coverage->counter,
					  &coverage->files[coverage->shown.items[file]],
					  .only_run = true };

	count_scores(&question, scores);
}

const struct counter_array *coverage_counters(const struct coverage *coverage, size_t function)
{
	return coverage->loading.runs[function].array;
}

const condition_results *coverage_conditions(const struct coverage *coverage, size_t function)
{
	return coverage->loading.decisions ? &coverage->loading.decisions[function] : NULL;
}

const struct attachment *coverage_bitmaps(const struct coverage *coverage, size_t function)
{
	const struct func *func = coverage->loading.runs[function].func;

	return func && func->extras ? func->extras->attachments : NULL;
}
