#include "cover/changed.h"

#include "base/keyset.h"

#define KEEP_CHANGED(records, line, changes)                                                       \
	do {                                                                                       \
		size_t kept = 0;                                                                   \
		for (size_t i = 0; i < (records).count; i++)                                       \
			if (patch_has_line(changes, (records).items[i].line))                      \
				(records).items[kept++] = (records).items[i];                      \
		(records).count = kept;                                                            \
	} while (0)

static void tally(struct tally *sum, uint64_t count)
{
	sum->total++;
	sum->covered += count > 0;
}

/* The instantiations that start at one place are one function. */
static struct tally tally_functions(const struct file_coverage *file)
{
	struct keyset all = { 0 };
	struct keyset run = { 0 };

	for (size_t i = 0; i < file->functions.count; i++) {
		const struct function_count *function = &file->functions.items[i];
		uint64_t start = (uint64_t)function->start.line << 32 | function->start.column;

		keyset_add(&all, start);
		if (function->count)
			keyset_add(&run, start);
	}
	struct tally sum = { all.keys.count, run.keys.count };

	keyset_free(&all);
	keyset_free(&run);
	return sum;
}

static void summarise(struct file_coverage *file)
{
	memset(file->summary, 0, sizeof file->summary);
	for (size_t i = 0; i < file->lines.count; i++)
		tally(&file->summary[PART_LINES], file->lines.items[i].count);
	for (size_t i = 0; i < file->branches.count; i++)
		for (size_t side = 0; side < 2; side++)
			if (!file->branches.items[i].is_folded[side])
				tally(&file->summary[PART_BRANCHES],
				      file->branches.items[i].counts[side]);
	file->summary[PART_FUNCTIONS] = tally_functions(file);
	for (size_t i = 0; i < file->regions.count; i++)
		tally(&file->summary[PART_REGIONS], file->regions.items[i].count);
	for (size_t i = 0; i < file->conditions.count; i++)
		tally(&file->summary[PART_MCDC], file->conditions.items[i].count);
}

bool keep_changed(struct file_coverage *file, const struct patched_file *changes)
{
	KEEP_CHANGED(file->lines, line, changes);
	KEEP_CHANGED(file->branches, line, changes);
	KEEP_CHANGED(file->functions, start.line, changes);
	KEEP_CHANGED(file->regions, start.line, changes);
	KEEP_CHANGED(file->conditions, decision.line, changes);
	summarise(file);
	return file->lines.count || file->branches.count || file->functions.count ||
	       file->regions.count || file->conditions.count;
}
