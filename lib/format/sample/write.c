#include "format/sample/write.h"

#include "base/threads.h"
#include "format/sample/binary.h"
#include "format/sample/context.h"
#include "format/sample/gcov_write.h"
#include "format/sample/limit.h"

/* Which releases read each flag, whether a profile is wrong without it, and whether text has it. */
static const struct sample_flag {
	const char *name;
	uint16_t flag;
	enum feature feature;
	bool vital, in_text;
} sample_flags[] = {
	{ "calling contexts (cs)", SAMPLE_CS, WITH_METADATA, true, true },
	{ "probes (probe)", SAMPLE_PROBE, WITH_METADATA, true, true },
	{ "flow-sensitive discriminators (fs)", SAMPLE_FS, WITH_FS_DISCRIMINATORS, true, false },
	{ "the flag preinlined", SAMPLE_PREINLINED, WITH_PREINLINED, false, true },
	{ "the flag partial", SAMPLE_PARTIAL, WITH_PARTIAL, false, false },
	{ "vtable counts", SAMPLE_VTABLE, WITH_SAMPLE_VTABLES, false, true },
};

/* What a profile holds that not every file can. */
struct sample_stats {
	size_t inlined_checksums, inlined_attributes, hashed_symbols;
	const struct sample_top *far; /* has a line whose offset is too large */
};

static struct sample_stats sample_stats_of(const struct sample_plan *plan)
{
	const struct keyset *symbols = &profile_samples(plan->profile)->symbols;
	struct sample_stats stats = { 0 };
	bool may_have_any = plan->view.traits.flags & SAMPLE_PROBE ||
			    plan->view.traits.attributes || plan->view.last_offset > LAST_OFFSET;

	for (size_t i = 0; may_have_any && i < plan->view.tops.count; i++) {
		const struct sample_entry *tree = plan->view.tops.items[i].tree;

		for (const struct sample_entry *entry = tree + NODE_ENTRIES;
		     entry < tree + tree->size; entry = next_entry(entry)) {
			if (entry->kind == ENTRY_LINE && entry->location >> 32 > LAST_OFFSET)
				stats.far = &plan->view.tops.items[i];
			stats.inlined_checksums +=
				entry->kind == ENTRY_NODE && details_of(entry)->checksum;
			stats.inlined_attributes +=
				entry->kind == ENTRY_NODE && details_of(entry)->traits.attributes;
		}
	}
	for (size_t i = 0; i < symbols->keys.count; i++)
		stats.hashed_symbols += !name_has_text(
			name_at(profile_names(plan->profile), (name_id)symbols->keys.items[i]));
	return stats;
}

unsigned first_release_with_sample_flags(unsigned flags)
{
	unsigned release = OLDEST_RELEASE;

	for (size_t i = 0; i < COUNT_OF(sample_flags); i++)
		if (flags & sample_flags[i].flag)
			release = raised_to(release, sample_flags[i].feature);
	return release;
}

/* The release of the layout, unless the content shows that the compiler is later. */
static unsigned likely_release(const struct sample_plan *plan)
{
	const struct sample_traits *traits = &plan->view.traits;
	unsigned release =
		(unsigned)max_u64(traits->layout, first_release_with_sample_flags(traits->flags));

	if (traits->layout == LAYOUT_10)
		release = raised_to(release, WITH_SAMPLE_MD5);
	if (traits->attributes)
		release = raised_to(release, WITH_ATTRIBUTES);
	return release_has(release, WITH_CURRENT_LAYOUT) ||
			       plan->target.form != SAMPLE_EXTENSIBLE ||
			       (plan->target.options->md5 && traits->flags & SAMPLE_CS)
		       ? NEWEST_RELEASE
		       : release;
}

static const char *output_name(const struct sample_plan *plan, struct buffer *text)
{
	static const char *const forms[] = { [SAMPLE_EXTENSIBLE] = "an extensible file",
					     [SAMPLE_BINARY] = "a raw binary file",
					     [SAMPLE_TEXT] = "LLVM's text",
					     [SAMPLE_GCC] = "GCC's format" };

	put_string(text, forms[plan->target.form]);
	if (plan->target.release != NEWEST_RELEASE)
		put_format(text, " for LLVM %u", plan->target.release);
	return buffer_string(text);
}

static void note_feature(struct buffer *losses, bool lost, const char *name)
{
	if (lost)
		put_format(losses, "%s%s", losses->len ? ", " : "", name);
}

static int choose_flags(struct sample_plan *plan, const char *output, struct buffer *losses,
			struct report *report)
{
	struct sample_target target = plan->target;

	plan->flags = plan->view.traits.flags;
	for (const struct sample_flag *f = sample_flags; f < sample_flags + COUNT_OF(sample_flags);
	     f++) {
		bool too_old = !release_has(target.release, f->feature);

		if (!(plan->flags & f->flag) ||
		    (!too_old && (target.form == SAMPLE_EXTENSIBLE ||
				  (target.form == SAMPLE_TEXT && f->in_text))))
			continue;
		/* clang can be told of these discriminators by an option. */
		if (f->vital && (too_old || f->in_text))
			return report_fatal(report, "%s cannot hold %s, which %s LLVM %u or later",
					    output, f->name,
					    too_old ? "need" : "need an extensible file for",
					    releases_with(f->feature).first);
		note_feature(losses, true, f->name);
		plan->flags &= (uint16_t)~f->flag;
	}
	if (!release_has(target.release, WITH_CURRENT_LAYOUT) || plan->flags & SAMPLE_CS)
		plan->flags &= (uint16_t)~SAMPLE_SPLIT;
	plan->has_attributes =
		(target.form == SAMPLE_EXTENSIBLE || target.form == SAMPLE_TEXT) &&
		release_has(target.release, WITH_ATTRIBUTES) &&
		(plan->flags & (SAMPLE_CS | SAMPLE_PREINLINED) || plan->view.traits.attributes);
	note_feature(losses, plan->view.traits.attributes && !plan->has_attributes, "attributes");
	return 0;
}

struct name_search {
	const struct sample_plan *plan;
	bool (*matches)(const struct sample_plan *plan, const struct name *name);
	size_t *found; /* in each range */
};

static void search_range(struct item_range range, void *context)
{
	const struct name_search *search = context;
	const struct sample_plan *plan = search->plan;
	size_t i = range.first;

	for (; i < range.end && !search->matches(plan, &plan->names.items[i]); i++)
		prefetch_name(plan, i);
	search->found[range.number] = i < range.end ? i : SIZE_MAX;
}

/* The first name of the table that matches, or null. */
static const struct name *find_name(const struct sample_plan *plan,
				    bool (*matches)(const struct sample_plan *,
						    const struct name *))
{
	size_t ranges = range_count(plan->names.count, plan->view.threads);
	struct name_search search = { plan, matches, allocate(ranges, sizeof *search.found) };
	size_t first = SIZE_MAX;

	share_ranges(plan->names.count, plan->view.threads, search_range, &search);
	for (size_t i = 0; i < ranges; i++)
		first = (size_t)min_u64(first, search.found[i]);
	free(search.found);
	return first == SIZE_MAX ? NULL : &plan->names.items[first];
}

static bool is_unique(const struct sample_plan *plan, const struct name *name)
{
	(void)plan;
	return bytes_find(name->text, UNIQUE_MARK) < name->text.len;
}

static int choose_name_form(struct sample_plan *plan, const char *output, struct report *report)
{
	struct sample_target target = plan->target;
	bool spells_contexts = plan->flags & SAMPLE_CS && !has_context_table(plan);
	bool can_hash = target.form == SAMPLE_EXTENSIBLE &&
			release_has(target.release, WITH_SAMPLE_MD5) && !spells_contexts;
	bool has_hashes =
		plan->names.count && !name_has_text(&plan->names.items[plan->names.count - 1]);

	for (size_t i = 0; spells_contexts && i < plan->view.tops.count; i++) {
		struct sample_key key = plan->view.tops.items[i].key;

		for (size_t j = 0; j <= key.depth; j++)
			has_hashes |= !name_has_text(
				name_at(profile_names(plan->profile),
					j < key.depth ? key.callers[j].name : key.name));
		if (!context_can_be_spelled(key, profile_names(plan->profile)))
			return report_fatal(
				report, "%s cannot spell a context of %s", output,
				name_excerpt(name_at(profile_names(plan->profile), key.name)).text);
	}
	if (has_hashes && target.form == SAMPLE_TEXT)
		report_warning(
			report,
			"some names are known only by hash, and are written as numbers that LLVM will not match; -b PROGRAM may name them");
	else if ((has_hashes || target.options->md5) && !can_hash)
		return report_fatal(report, "%s cannot hold names that are hashes (md5)%s%s",
				    output, spells_contexts ? " in contexts" : "",
				    has_hashes ? "; -b PROGRAM may name them" : "");
	if (has_hashes || target.options->md5)
		plan->flags |= SAMPLE_MD5;
	if (!can_hash)
		plan->flags &= (uint16_t)~SAMPLE_MD5;
	if (find_name(plan, is_unique))
		plan->flags |= SAMPLE_UNIQ;
	if (!release_has(target.release, WITH_UNIQUE_NAMES))
		plan->flags &= (uint16_t)~SAMPLE_UNIQ;
	return 0;
}

/* Some releases take every name that starts with [ for a context. */
static bool is_misread(const struct sample_plan *plan, const struct name *name)
{
	bool is_context = !name->hash; /* spelled by the plan; the names of a sum have hashes */

	return name->text.len && (memchr(name->text.data, 0, name->text.len) ||
				  (name->text.data[0] == '[' && !is_context &&
				   plan->target.form == SAMPLE_EXTENSIBLE &&
				   release_has(plan->target.release, WITH_BRACKETED_CONTEXTS)));
}

static int make_plan(struct sample_plan *plan, const char *output, struct buffer *losses,
		     struct report *report)
{
	struct sample_stats stats = sample_stats_of(plan);
	struct sample_target target = plan->target;

	if (target.form == SAMPLE_EXTENSIBLE && !release_has(target.release, WITH_EXTBINARY))
		return report_fatal(report, "LLVM reads extensible files from release %d",
				    releases_with(WITH_EXTBINARY).first);
	if (target.options->compress && target.form != SAMPLE_EXTENSIBLE)
		return report_fatal(report, "%s cannot be compressed", output);
	if (target.form == SAMPLE_GCC && sample_gcov_check(plan, losses, report) < 0)
		return -1;
	if (stats.far)
		return report_fatal(
			report, "%s has a line offset above %d, which LLVM refuses",
			name_excerpt(name_at(profile_names(plan->profile), stats.far->key.name))
				.text,
			LAST_OFFSET);
	if (choose_flags(plan, output, losses, report) < 0)
		return -1;
	order_plan(plan);
	if (choose_name_form(plan, output, report) < 0)
		return -1;
	const struct name *misread = plan->flags & SAMPLE_MD5 ? NULL : find_name(plan, is_misread);

	if (misread)
		return report_fatal(report, "%s cannot hold the name %s", output,
				    name_excerpt(misread).text);

	bool nests_metadata = target.form != SAMPLE_GCC &&
			      release_has(target.release, WITH_CURRENT_LAYOUT) &&
			      (target.form == SAMPLE_TEXT || !(plan->flags & SAMPLE_CS));

	note_loss(losses, !nests_metadata, stats.inlined_checksums, "inlined functions' checksums");
	note_loss(losses, !nests_metadata && plan->has_attributes, stats.inlined_attributes,
		  "inlined functions' attributes");
	note_loss(losses, target.form != SAMPLE_EXTENSIBLE,
		  profile_samples(plan->profile)->symbols.keys.count, "symbols");
	note_loss(losses, target.form == SAMPLE_EXTENSIBLE, stats.hashed_symbols,
		  "symbols known only by hash");
	if (losses->len)
		report_warning(report, "left out, since %s cannot hold them: %s", output,
			       buffer_string(losses));
	return 0;
}

int samples_write(const struct profile *profile, const struct write_options *options,
		  enum sample_form form, struct output *out, struct report *report)
{
	struct sample_plan plan = { profile,
				    { form, options->release, options },
				    view_samples(profile_samples(profile), profile_names(profile),
						 options->threads, report),
				    .flags = 0 };
	struct buffer output = { 0 };
	struct buffer losses = { 0 };

	plan.view.counts_contexts = options->counts_contexts;
	if (!options->release || form == SAMPLE_GCC)
		plan.target.release = likely_release(&plan);
	int status = make_plan(&plan, output_name(&plan, &output), &losses, report);

	if (status == 0)
		status = write_within_limit(&plan, out, report);
	buffer_free(&output);
	buffer_free(&losses);
	plan_free(&plan);
	return status;
}
