#include "format/instr/profile_stats.h"

#include <inttypes.h>

#include "base/threads.h"
#include "format/instr/conflicts.h"

/* clang packs up to ten statement kinds into a hash, six bits each; only more go through MD5. */
static bool is_digest(uint64_t hash)
{
	enum { LAST_STATEMENT_KIND = 24 };

	if (hash >> 40 == 0)
		return false;
	for (; hash; hash >>= 6)
		if ((hash & 63) == 0 || (hash & 63) > LAST_STATEMENT_KIND)
			return true;
	return false;
}

/* rustc computes its hashes in its own way. */
static bool is_rust(struct bytes name)
{
	enum { SUFFIX = sizeof "17h0123456789abcdefE" - 1 };

	return bytes_start_with(name, "_R") ||
	       (name.len > SUFFIX && bytes_start_with(bytes_after(name, name.len - SUFFIX), "17h"));
}

static bool lacks_cut_hash(const struct profile_stats *stats, uint64_t hash)
{
	return !stats->cut_hashes[1] && hash != stats->cut_hashes[0];
}

static void count_function(struct profile_stats *stats, const struct name *name,
			   const struct func *func)
{
	const struct func_traits *traits = &best_array(func)->traits;
	const struct extras *extras = func->extras;
	bool bitmap = false, uniformity = false;

	stats->functions++;
	stats->flags |= traits->flags;
	if (stats->source_version < traits->source_version)
		stats->source_version = traits->source_version;
	stats->hot += traits->pseudo_count == PSEUDO_HOT;
	stats->warm += traits->pseudo_count == PSEUDO_WARM;
	stats->with_vtables += traits->sites[VALUE_VTABLE] ||
			       (extras && extras->value_count &&
				extras->values[extras->value_count - 1].kind == VALUE_VTABLE);
	for (const struct attachment *a = attachments_of(func); a; a = a->next) {
		bitmap |= a->type == RECORD_BITMAP;
		uniformity |= a->type != RECORD_BITMAP;
	}
	stats->with_bitmaps += bitmap;
	stats->with_uniformity += uniformity;
	stats->bitmap_era |= bitmap ? func->bitmap_eras : 0;
	if (traits->flags & FLAG_IR || stats->has_uncut_hash)
		return;
	stats->has_uncut_hash = func->hash >> 60 != 0;
	if (lacks_cut_hash(stats, func->hash) && is_digest(func->hash) && !is_rust(name->text))
		stats->cut_hashes[stats->cut_hashes[0] != 0] = func->hash;
}

static void add_stats(struct profile_stats *stats, const struct profile_stats *later)
{
	stats->functions += later->functions;
	stats->flags |= later->flags;
	if (stats->source_version < later->source_version)
		stats->source_version = later->source_version;
	stats->hot += later->hot;
	stats->warm += later->warm;
	stats->with_vtables += later->with_vtables;
	stats->with_bitmaps += later->with_bitmaps;
	stats->with_uniformity += later->with_uniformity;
	stats->bitmap_era |= later->bitmap_era;
	if (stats->has_uncut_hash)
		return;
	stats->has_uncut_hash = later->has_uncut_hash;
	for (size_t i = 0; i < COUNT_OF(later->cut_hashes); i++)
		if (lacks_cut_hash(stats, later->cut_hashes[i]))
			stats->cut_hashes[stats->cut_hashes[0] != 0] = later->cut_hashes[i];
}

static size_t count_orphans(const struct func *func)
{
	size_t count = func->extras->value_count;

	for (const struct attachment *a = func->extras->attachments; a; a = a->next)
		count++;
	return count;
}

struct conflict {
	const struct name *name;
	const struct func *func;
};

static int compare_conflicts(const void *left, const void *right)
{
	const struct conflict *a = left;
	const struct conflict *b = right;
	int order = name_compare(a->name, b->name);

	return order ? order : COMPARE(a->func->hash, b->func->hash);
}

static void warn_of_conflict(const struct conflict *conflict, struct report *report)
{
	const struct func *func = conflict->func;

	if (func->arrays->longer)
		report_warning(
			report,
			"%s (hash 0x%016" PRIx64 ") comes with different numbers of counters; "
			"keeping the %" PRIu32 " counters with the largest sum",
			name_excerpt(conflict->name).text, func->hash, best_array(func)->length);
	else
		report_warning(report,
			       "%s (hash 0x%016" PRIx64 ") has bitmaps or uniform counters whose "
			       "lengths disagree; some are left out",
			       name_excerpt(conflict->name).text, func->hash);
}

/* What one thread found in its range of names. */
struct range_stats {
	struct profile_stats stats;
	ARRAY(struct conflict) conflicts;
	size_t orphans, nameless;
};

struct job {
	const struct name_table *names;
	const struct counter_store *counters;
	struct range_stats *parts;
};

static void count_range(struct item_range range, void *context)
{
	const struct job *job = context;
	struct range_stats found = { 0 };

	for (name_id id = (name_id)range.first; id < range.end; id++) {
		const struct name *name = name_at(job->names, id);

		counters_prefetch_ahead(job->counters, id, range.end);
		for (const struct func *f = funcs_named(job->counters, id); f; f = f->next) {
			if (!f->arrays) {
				found.orphans += count_orphans(f);
			} else if (!name_has_text(name)) {
				found.nameless++;
			} else {
				count_function(&found.stats, name, f);
				if (has_conflict(f))
					ARRAY_PUSH(found.conflicts, (struct conflict){ name, f });
			}
		}
	}
	job->parts[range.number] = found;
}

struct profile_stats profile_stats_of(const struct profile *profile, unsigned threads,
				      struct report *report)
{
	size_t names = name_table_size(profile_names(profile));
	size_t parts = range_count(names, threads);
	struct job job = { profile_names(profile), profile_counters(profile),
			   allocate(parts, sizeof *job.parts) };
	ARRAY(struct conflict) conflicts = { 0 };
	struct profile_stats stats = { 0 };
	size_t orphans = 0;
	size_t nameless = 0;

	share_ranges(names, threads, count_range, &job);
	for (const struct range_stats *part = job.parts; part < job.parts + parts; part++) {
		add_stats(&stats, &part->stats);
		orphans += part->orphans;
		nameless += part->nameless;
		ARRAY_APPEND(conflicts, part->conflicts.items, part->conflicts.count);
		free(part->conflicts.items);
	}
	free(job.parts);
	ARRAY_SORT(conflicts, compare_conflicts);
	for (size_t i = 0; i < conflicts.count; i++)
		warn_of_conflict(&conflicts.items[i], report);
	free(conflicts.items);
	if (orphans)
		report_warning(report, "left out %zu value or bitmap line%s without a func line",
			       orphans, plural(orphans));
	if (nameless)
		report_warning(report,
			       "left out %zu function%s known only by hash: to supply names, "
			       "add a complete run of the same program",
			       nameless, plural(nameless));
	return stats;
}
