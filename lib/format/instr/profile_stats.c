#include "format/instr/profile_stats.h"

#include <inttypes.h>

#include "format/instr/output_func.h"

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

static void survey_extras(struct profile_stats *survey, const struct func *func)
{
	const struct extras *extras = func->extras;
	bool bitmap = false;
	bool uniformity = false;

	for (const struct attachment *a = extras->attachments; a; a = a->next) {
		bitmap |= a->type == RECORD_BITMAP;
		uniformity |= a->type != RECORD_BITMAP;
	}
	survey->with_bitmaps += bitmap;
	survey->with_uniformity += uniformity;
	if (bitmap)
		survey->bitmap_era |= func->bitmap_eras;
}

static void survey_function(struct profile_stats *survey, const struct name *name,
			    const struct func *func)
{
	const struct func_traits *traits = &best_array(func)->traits;
	const struct extras *extras = func->extras;

	survey->functions++;
	survey->flags |= traits->flags;
	if (survey->source_version < traits->source_version)
		survey->source_version = traits->source_version;
	survey->hot += traits->pseudo_count == PSEUDO_HOT;
	survey->warm += traits->pseudo_count == PSEUDO_WARM;
	survey->with_vtables += traits->sites[VALUE_VTABLE] ||
				(extras && extras->value_count &&
				 extras->values[extras->value_count - 1].kind == VALUE_VTABLE);
	if (extras)
		survey_extras(survey, func);
	if (traits->flags & FLAG_IR || survey->has_uncut_hash)
		return;
	survey->has_uncut_hash = func->hash >> 60 != 0;
	if (!survey->cut_hashes[1] && func->hash != survey->cut_hashes[0] &&
	    is_digest(func->hash) && !is_rust(name->text))
		survey->cut_hashes[survey->cut_hashes[0] != 0] = func->hash;
}

static size_t count_orphans(const struct func *func)
{
	size_t count = func->extras->value_count;

	for (const struct attachment *a = func->extras->attachments; a; a = a->next)
		count++;
	return count;
}

struct dispute {
	const struct name *name;
	const struct func *func;
};

static int compare_disputes(const void *left, const void *right)
{
	const struct dispute *a = left;
	const struct dispute *b = right;
	int order = name_compare(a->name, b->name);

	return order ? order : COMPARE(a->func->hash, b->func->hash);
}

static void warn_of_dispute(const struct dispute *dispute, struct report *report)
{
	const struct func *func = dispute->func;

	if (func->arrays->longer)
		report_warning(
			report,
			"%s (hash 0x%016" PRIx64 ") comes with different numbers of counters; "
			"keeping the %" PRIu32 " with the largest sum",
			name_excerpt(dispute->name).text, func->hash, best_array(func)->length);
	else
		report_warning(report,
			       "%s (hash 0x%016" PRIx64 ") has bitmaps or uniform counters whose "
			       "lengths disagree; some are left out",
			       name_excerpt(dispute->name).text, func->hash);
}

static bool is_disputed(const struct func *func)
{
	if (func->arrays->longer)
		return true;
	for (const struct attachment *a = func->extras ? func->extras->attachments : NULL; a;
	     a = a->next)
		if (!attachment_fits(a, func->arrays) || (a->next && a->next->type == a->type))
			return true;
	return false;
}

struct profile_stats profile_stats_of(const struct profile *profile, struct report *report)
{
	ARRAY(struct dispute) disputes = { 0 };
	struct profile_stats survey = { 0 };
	size_t orphans = 0;
	size_t nameless = 0;

	for (name_id id = 0; id < name_table_size(profile_names(profile)); id++) {
		const struct name *name = name_at(profile_names(profile), id);

		for (const struct func *f = funcs_named(profile_counters(profile), id); f;
		     f = f->next) {
			if (!f->arrays) {
				orphans += count_orphans(f);
			} else if (!name_has_text(name)) {
				nameless++;
			} else {
				survey_function(&survey, name, f);
				if (is_disputed(f))
					ARRAY_PUSH(disputes, (struct dispute){ name, f });
			}
		}
	}
	ARRAY_SORT(disputes, compare_disputes);
	for (size_t i = 0; i < disputes.count; i++)
		warn_of_dispute(&disputes.items[i], report);
	free(disputes.items);
	if (orphans)
		report_warning(report, "left out %zu value or bitmap line%s without a func line",
			       orphans, plural(orphans));
	if (nameless)
		report_warning(report,
			       "left out %zu function%s known only by hash: counters are looked up "
			       "by name",
			       nameless, plural(nameless));
	return survey;
}
