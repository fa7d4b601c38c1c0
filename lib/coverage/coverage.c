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
	id_list shown;      /* the paths of the functions that are not left out, sorted */
	bool *was_left_out; /* by function: what the files know of it */
};

struct coverage *coverage_new(const struct mappings *mappings)
{
	struct coverage *c = allocate_zeroed(1, sizeof *c);

	c->paths = &mappings->paths;
	c->path_count = name_table_size(c->paths);
	instances_init(&c->instances, mappings);
	loading_init(&c->loading, &c->instances);
	file_counter_init(&c->counter, &c->loading, c->paths);
	c->was_left_out = allocate_zeroed(c->instances.count + 1, sizeof *c->was_left_out);
	c->files = allocate_zeroed(c->path_count + 1, sizeof *c->files);
	for (size_t id = 0; id < c->instances.count; id++) {
		const struct instance *instance = &c->instances.items[id];

		for (uint32_t i = 0; i < instance->mapping->path_count; i++) {
			struct source_file *file = &c->files[instance->mapping->paths[i]];

			ARRAY_PUSH(file->pieces, instance->first_piece + i);
			file->kept_pieces++;
		}
	}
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
	free(coverage->was_left_out);
	free(coverage);
}

/* Tell the files of each function that has been left out, or has come back. */
static void update_kept(struct coverage *c)
{
	for (size_t id = 0; id < c->instances.count; id++) {
		if (c->was_left_out[id] == c->loading.is_left_out[id])
			continue;
		const struct function_mapping *function = c->instances.items[id].mapping;

		c->was_left_out[id] = c->loading.is_left_out[id];
		for (uint32_t i = 0; i < function->path_count; i++) {
			struct source_file *file = &c->files[function->paths[i]];

			source_file_forget(file);
			if (c->was_left_out[id])
				file->kept_pieces--;
			else
				file->kept_pieces++;
		}
	}
}

static void update_files(struct coverage *c)
{
	update_kept(c);
	c->shown.count = 0;
	for (size_t i = 0; i < c->path_count; i++) {
		name_id path = c->sorted_paths[i].id;

		c->files[path].ran.count = 0;
		if (c->files[path].kept_pieces)
			ARRAY_PUSH(c->shown, path);
	}
	for (size_t i = 0; i < c->loading.ran.count; i++) {
		const struct instance *instance =
			&c->instances.items[c->loading.ran.items[i].instance];

		for (uint32_t id = 0; id < instance->mapping->path_count; id++)
			ARRAY_PUSH(c->files[instance->mapping->paths[id]].ran,
				   instance->first_piece + id);
	}
}

int coverage_count(struct coverage *coverage, const struct profile *profile,
		   struct coverage_match *match, struct report *report)
{
	struct loading *loading = &coverage->loading;

	if (load_profile(loading, profile, report) < 0)
		return -1;
	update_files(coverage);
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
