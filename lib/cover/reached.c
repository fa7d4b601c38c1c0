#include "cover/reached.h"

enum goal_kind { GOAL_LINE, GOAL_BRANCH, GOAL_REGION, GOAL_SCORE, GOAL_MCDC, GOAL_STEP };

/* It has no padding, so its bytes can be compared. */
struct goal {
	uint32_t kind;
	uint32_t owner; /* the id of a moved path; for a step, the number of its score */
	uint32_t key[4];
};

/* The instantiation that has a score in the sum. */
struct best_instance {
	uint32_t function, score;
};

struct mcdc_score {
	uint32_t function, score;
	size_t covered; /* of its conditions, in the sum */
};

static uint32_t number_of(struct goals *goals, struct goal goal)
{
	uint64_t hash = hash_bytes(bytes_of(&goal, sizeof goal));
	struct index_search search = index_search(&goals->index, hash);

	for (uint32_t id; goals->list.items && index_next(&search, &id);)
		if (memcmp(&goals->list.items[id], &goal, sizeof goal) == 0)
			return id;
	index_add(&goals->index, hash, goals->list.count);
	ARRAY_PUSH(goals->list, goal);
	return (uint32_t)goals->list.count - 1;
}

static void reach(struct goals *goals, uint64_t count, struct goal goal, bitset *reached)
{
	if (count)
		bitset_add(reached, number_of(goals, goal));
}

static name_id path_of(const struct goals *goals, const struct scoped_file *file)
{
	struct name name = name_of(file->path);

	return name_table_find(&goals->scope->moved, &name);
}

static void reach_rows(struct goals *goals, name_id path, bitset *reached)
{
	const struct file_coverage *file = &goals->file;

	for (size_t i = 0; i < file->lines.count; i++) {
		const struct line_count *line = &file->lines.items[i];

		reach(goals, line->count, (struct goal){ GOAL_LINE, path, { line->line } },
		      reached);
	}
	for (size_t i = 0; i < file->branches.count; i++) {
		const struct branch_count *branch = &file->branches.items[i];

		for (uint32_t side = 0; side < 2; side++) {
			struct goal goal = { GOAL_BRANCH,
					     path,
					     { branch->line, branch->pair, side } };

			reach(goals, branch->counts[side], goal, reached);
		}
	}
	for (size_t i = 0; i < file->regions.count; i++) {
		struct position start = file->regions.items[i].start;
		struct position end = file->regions.items[i].end;
		struct goal goal = { GOAL_REGION,
				     path,
				     { start.line, start.column, end.line, end.column } };

		reach(goals, file->regions.items[i].count, goal, reached);
	}
}

/* The summary of a diff counts rows, and so has no scores. */
static void list_scores(struct goals *goals, struct coverage *coverage,
			const struct scoped_file *file)
{
	goals->scores.count = 0;
	if (!file->changes)
		coverage_scores(coverage, file->file, &goals->scores);
}

static uint32_t number_of_score(struct goals *goals, name_id path, const struct score *score)
{
	struct goal goal = { GOAL_SCORE,
			     path,
			     { score->start.line, score->start.column, score->part,
			       (uint32_t)score->covered } };

	return number_of(goals, goal);
}

static void reach_steps(struct goals *goals, const struct coverage *coverage,
			struct best_instance best, bitset *reached)
{
	const struct function_mapping *function =
		&goals->scope->mappings.functions.items[best.function];
	const struct counter_array *counters = coverage_counters(coverage, best.function);

	if (!counters)
		return;
	goals->counts.count = 0;
	ARRAY_EXTEND(goals->counts, function->region_count);
	add_region_counts(function, counters, &goals->operands, goals->counts.items);
	for (uint32_t i = 0; i < function->region_count; i++)
		for (uint32_t side = 0; side < 2; side++)
			reach(goals, goals->counts.items[i].sides[side],
			      (struct goal){ GOAL_STEP, best.score, { i, side } }, reached);
}

/* How many of the function's MC/DC conditions are in scope and covered. */
static size_t covered_conditions(const struct scope *scope, const struct coverage *coverage,
				 uint32_t function)
{
	const condition_results *results = coverage_conditions(coverage, function);
	const name_id *paths = scope->mappings.functions.items[function].paths;
	size_t count = 0;

	for (size_t i = 0; results && i < results->count; i++) {
		const struct condition_result *result = &results->items[i];
		name_id path = scope->moved_ids[paths[result->decision->file_id]];

		count += result->is_covered && !result->is_folded && scope_has_path(scope, path) &&
			 (!scope->changes[path] ||
			  patch_has_line(scope->changes[path], result->decision->start.line));
	}
	return count;
}

static void reach_mcdc(struct goals *goals, const struct coverage *coverage, struct mcdc_score mcdc,
		       bitset *reached)
{
	if (covered_conditions(goals->scope, coverage, mcdc.function) >= mcdc.covered)
		bitset_add(reached, mcdc.score);
	for (const struct attachment *bitmap = coverage_bitmaps(coverage, mcdc.function);
	     bitmap && bitmap->type == RECORD_BITMAP; bitmap = bitmap->next) {
		struct bytes bits = attachment_bytes(bitmap);

		for (uint32_t i = 0; i < bits.len; i++)
			for (uint32_t bit = 0; bits.data[i] >> bit; bit++)
				reach(goals, bits.data[i] >> bit & 1,
				      (struct goal){ GOAL_STEP, mcdc.score, { i, bit } }, reached);
	}
}

void find_reached(struct goals *goals, struct coverage *coverage, bitset *reached)
{
	unsigned wanted =
		1U << PART_LINES | 1U << PART_BRANCHES | 1U << PART_REGIONS | WANT_ONLY_RUN;
	scoped_files files = { 0 };

	reached->count = 0;
	scope_list(goals->scope, coverage, &files);
	for (size_t i = 0; i < files.count; i++) {
		name_id path = path_of(goals, &files.items[i]);

		if (scoped_coverage(coverage, &files.items[i], wanted, &goals->file))
			reach_rows(goals, path, reached);
		list_scores(goals, coverage, &files.items[i]);
		for (size_t j = 0; j < goals->scores.count; j++) {
			uint32_t number = number_of_score(goals, path, &goals->scores.items[j]);

			/* Those of the sum were numbered first. */
			if (number < goals->best_instances.count)
				bitset_add(reached, number);
		}
	}
	for (size_t i = 0; i < goals->best_instances.count; i++)
		reach_steps(goals, coverage, goals->best_instances.items[i], reached);
	for (size_t i = 0; i < goals->mcdc_scores.count; i++)
		reach_mcdc(goals, coverage, goals->mcdc_scores.items[i], reached);
	free(files.items);
}

void drop_needless_steps(const struct goals *goals, const bitset *reached, bitset *set)
{
	for (size_t i = 0; i < goals->list.count; i++)
		if (goals->list.items[i].kind == GOAL_STEP &&
		    bitset_has(reached, goals->list.items[i].owner))
			bitset_remove(set, i);
}

void goals_init(struct goals *goals, const struct scope *scope, struct coverage *coverage)
{
	scoped_files files = { 0 };

	*goals = (struct goals){ .scope = scope };
	scope_list(scope, coverage, &files);
	for (size_t i = 0; i < files.count; i++) {
		name_id path = path_of(goals, &files.items[i]);

		list_scores(goals, coverage, &files.items[i]);
		for (size_t j = 0; j < goals->scores.count; j++) {
			const struct score *score = &goals->scores.items[j];
			struct best_instance best = { score->function,
						      number_of_score(goals, path, score) };

			ARRAY_PUSH(goals->best_instances, best);
		}
	}
	free(files.items);
	for (uint32_t id = 0; id < scope->mappings.functions.count; id++) {
		struct goal goal = { GOAL_MCDC, .key = { id } };
		size_t covered = covered_conditions(scope, coverage, id);

		if (covered)
			ARRAY_PUSH(goals->mcdc_scores,
				   (struct mcdc_score){ id, number_of(goals, goal), covered });
	}
}

void goals_free(struct goals *goals)
{
	free(goals->list.items);
	index_free(&goals->index);
	free(goals->best_instances.items);
	free(goals->mcdc_scores.items);
	file_coverage_free(&goals->file);
	free(goals->scores.items);
	free(goals->counts.items);
	free(goals->operands.items);
}
