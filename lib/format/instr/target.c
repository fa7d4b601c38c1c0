#include "format/instr/target.h"

#include <inttypes.h>

#include "format/instr/profile_stats.h"

/* A release that lacks one of these flags would ignore it, and misread the counters. */
static const struct {
	const char *word;
	uint32_t flags;
	enum feature feature;
} flag_needs[] = {
	{ "entry", FLAG_ENTRY, WITH_ENTRY_FIRST },
	{ "byte", FLAG_BYTE, WITH_BYTE_COUNTERS },
	{ "entryonly", FLAG_ENTRY_ONLY, WITH_BYTE_COUNTERS },
	{ "flags=", FLAGS_UNKNOWN, WITH_MORE_FLAGS },
	{ "loop", FLAG_LOOP, WITH_LOOP_ENTRIES },
};

static unsigned at_least(unsigned version, unsigned least)
{
	return version > least ? version : least;
}

unsigned first_release_with_flags(uint32_t flags)
{
	unsigned release = OLDEST_RELEASE;

	for (size_t i = 0; i < COUNT_OF(flag_needs); i++)
		if (flags & flag_needs[i].flags)
			release = raised_to(release, flag_needs[i].feature);
	return release;
}

static unsigned at_most(unsigned version, unsigned most)
{
	return version < most ? version : most;
}

static bool is_front_end(const struct profile_stats *stats)
{
	return stats->functions && !(stats->flags & FLAG_IR);
}

/* The version that the profile's own compiler writes or, of several, the one that all read. */
static unsigned native_version(const struct profile_stats *stats)
{
	const struct source_version *source = &source_versions[stats->source_version];

	if (source->highest >= V_SHORT_HASHES && stats->cut_hashes[1] && !stats->has_uncut_hash)
		return at_least(source->lowest, V_SHORT_HASHES);
	return source->lowest;
}

static bool has_traces(const struct profile *profile)
{
	return profile_runs(profile)->traces.count || profile_runs(profile)->untraced;
}

/* The content shows that its compiler reads at least this version. */
static unsigned needed_version(const struct profile *profile, const struct profile_stats *stats)
{
	if (stats->with_uniformity)
		return V_UNIFORMITY;
	if (stats->with_vtables || stats->flags & FLAG_LOOP ||
	    stats->bitmap_era == BITMAPS_SINCE_19)
		return V_VTABLES;
	if (stats->with_bitmaps || stats->flags & FLAGS_UNKNOWN)
		return V_BITMAPS;
	if (stats->flags & FLAG_TEMPORAL || has_traces(profile))
		return V_TRACES;
	if (stats->hot || stats->warm)
		return V_WARM;
	if (stats->flags & (FLAG_ENTRY | FLAG_BYTE | FLAG_ENTRY_ONLY))
		return release_indexed_version(releases_with(WITH_BYTE_COUNTERS).first);
	return V_OLDEST_WRITTEN;
}

/* clang takes its way of hashing from the version, so a higher one would lose functions. */
static unsigned highest_safe_version(const struct profile_stats *stats, unsigned release)
{
	const struct source_version *source = &source_versions[stats->source_version];
	bool may_be_its_own = release >= source->first && release <= source->last;

	if (!is_front_end(stats))
		return NEWEST_INDEXED;
	if (stats->has_uncut_hash && source->lowest < V_SHORT_HASHES &&
	    source->highest >= V_SHORT_HASHES)
		return V_SHORT_HASHES - 1;
	if (may_be_its_own || stats->source_version == NO_VERSION)
		return NEWEST_INDEXED;
	return at_least(hash_scheme(native_version(stats)), V_OLDEST_WRITTEN);
}

static unsigned choose_version(const struct profile *profile, const struct profile_stats *stats,
			       const struct write_options *options)
{
	unsigned release = options->release;
	unsigned needed = needed_version(profile, stats);
	unsigned version = at_least(native_version(stats), needed);

	/* A former version rises only for records that it would lose, of which traces are the oldest. */
	if (release)
		version = release_indexed_version(release);
	else if (options->former_version)
		version = at_least(options->former_version,
				   needed >= V_TRACES ? needed : V_OLDEST_WRITTEN);
	if (stats->bitmap_era == BITMAPS_OF_18)
		version = at_most(version, V_BITMAPS);
	return at_most(version, highest_safe_version(stats, release));
}

/* No release reads MemProf versions 0 and 1 in a container newer than its own. */
static unsigned version_around_heap(const struct profile *profile,
				    const struct profile_stats *stats,
				    const struct instr_target *target)
{
	unsigned version = target->heap->traits.container;

	if (stats->functions || has_traces(profile))
		version =
			at_least(target->version, at_most(version, highest_safe_version(stats, 0)));
	return at_most(version,
		       release_indexed_version(memprof_readers(target->heap->traits.version).last));
}

/* The source version spans several ways of hashing, and the content does not show which was used. */
static void warn_of_unknown_release(const struct profile_stats *stats, unsigned version,
				    struct report *report)
{
	unsigned highest = source_versions[stats->source_version].highest;

	/* MC/DC shows that the profile is for coverage, to which the version does not matter. */
	if (stats->with_bitmaps || hash_scheme(version) >= hash_scheme(highest))
		return;
	if (stats->source_version == raw_version_id(5))
		report_warning(
			report,
			"writing version %u, which LLVM 10 to 12 all read; if clang 11 or 12 made "
			"this profile, its optimiser needs --llvm N or PROF_LLVM=N to match every "
			"function",
			version);
	else if (version == V_SHORT_HASHES - 1 && stats->cut_hashes[0] && !stats->has_uncut_hash)
		report_warning(
			report,
			"writing version 12, which LLVM 19 to 22 all read; if clang 22 made this "
			"profile, its optimiser needs --llvm 22 or PROF_LLVM=22 to match every "
			"function");
}

static void warn_of_hashes(const struct profile_stats *stats, const struct instr_target *target,
			   struct report *report)
{
	unsigned native = native_version(stats);

	if (!target->options->release)
		warn_of_unknown_release(stats, target->version, report);
	if (hash_scheme(native) == hash_scheme(target->version))
		return;
	/* Only digests differ between those two schemes. */
	if (hash_scheme(target->version) == V_SHORT_HASHES - 1 && !stats->cut_hashes[0])
		return;
	if (native < V_OLDEST_WRITTEN ||
	    (target->version < native && stats->source_version != NO_VERSION))
		report_warning(
			report,
			"the front-end hashes are those of version %u, and this is version %u: "
			"coverage is right, but clang's optimiser will match only simple "
			"functions",
			native, target->version);
}

static uint32_t flags_lost(const struct instr_target *target)
{
	bool has_byte_header = !target->options->release ||
			       release_has(target->options->release, WITH_BYTE_HEADER);

	if (!target->text)
		return 0;
	return FLAG_ENTRY_ONLY | FLAGS_UNKNOWN | (has_byte_header ? 0 : FLAG_BYTE);
}

static void warn_of_losses(const struct profile *profile, const struct profile_stats *stats,
			   const struct instr_target *target, struct report *report)
{
	unsigned version = target->version;
	struct buffer losses = { 0 };

	note_loss(&losses, version < V_HOT, stats->hot, "hot marks");
	note_loss(&losses, version < V_WARM, stats->warm, "warm marks");
	bool loses_marks = losses.len > 0;

	note_loss(&losses, version < V_BUILD_IDS || target->text,
		  profile_runs(profile)->build_ids.count, "build ids");
	size_t up_to_ids = losses.len;

	note_loss(&losses, version < V_TRACES, profile_runs(profile)->traces.count, "traces");
	note_loss(&losses, !target->keeps_bitmaps, stats->with_bitmaps, "functions' MC/DC bitmaps");
	note_loss(&losses, version < V_VTABLES, stats->with_vtables, "functions' vtable sites");
	note_loss(&losses, version < V_VTABLES, profile_counters(profile)->vtable_names.keys.count,
		  "vtable names");
	note_loss(&losses, version < V_UNIFORMITY || target->text, stats->with_uniformity,
		  "uniformity bits");
	note_loss(&losses, target->text,
		  (size_t)__builtin_popcount(stats->flags & flags_lost(target)),
		  "flags without a header");
	/* Build ids alone are no loss to a compiler. */
	enum warning_kind kind =
		loses_marks || losses.len > up_to_ids ? WARNING_PLAIN : WARNING_NOTE;

	if (losses.len && target->text)
		report_warning_of(report, kind, "left out, since LLVM's text cannot hold them: %s",
				  buffer_string(&losses));
	else if (losses.len)
		report_warning_of(report, kind, "left out, since version %u cannot hold them: %s%s",
				  version, buffer_string(&losses),
				  target->options->release
					  ? ""
					  : "; choose the release with --llvm N or PROF_LLVM=N");
	buffer_free(&losses);
}

/* A binary file lists every vtable that it can name, so the user has dropped such a list. */
static bool vtable_list_was_removed(const struct profile *profile)
{
	const kind_list *kinds = &profile_kinds(profile)->counters;

	for (size_t i = 0; i < kinds->count; i++)
		if (kinds->items[i].source_version == NO_VERSION ||
		    source_versions[kinds->items[i].source_version].lowest < V_VTABLES)
			return false;
	return profile_counters(profile)->vtable_names.keys.count == 0;
}

int choose_target(const struct profile *profile, struct instr_target *target, struct report *report)
{
	struct profile_stats stats = profile_stats_of(profile, target->options->threads, report);
	unsigned release = target->options->release;

	for (size_t i = 0; i < COUNT_OF(flag_needs); i++)
		if (stats.flags & flag_needs[i].flags && release &&
		    !release_has(release, flag_needs[i].feature))
			return report_fatal(
				report,
				"LLVM %u would misread a profile with the trait \"%s\", "
				"which needs LLVM %u",
				release, flag_needs[i].word,
				releases_with(flag_needs[i].feature).first);
	target->version = choose_version(profile, &stats, target->options);
	if (target->heap && !release)
		target->version = version_around_heap(profile, &stats, target);
	if (target->heap && target->version < V_HEAP)
		return report_fatal(
			report,
			"these front-end counters need version %u, which cannot hold heap records; write the two to separate files",
			target->version);
	if (!release && target->options->former_version &&
	    target->version > target->options->former_version)
		report_warning(report,
			       "raising the profile from version %u to %u, which needs LLVM %u; "
			       "choose the release with --llvm N or PROF_LLVM=N",
			       target->options->former_version, target->version,
			       indexed_version_release(target->version));
	if (target->text)
		target->version = release ? release_indexed_version(release) : NEWEST_INDEXED;
	else if (is_front_end(&stats))
		warn_of_hashes(&stats, target, report);
	target->flags =
		(stats.flags & ~flags_lost(target)) | (has_traces(profile) ? FLAG_TEMPORAL : 0);
	if (target->heap)
		target->flags |= FLAG_HEAP;
	if (target->version < V_TRACES)
		target->flags &= ~FLAG_TEMPORAL;
	target->keeps_bitmaps = stats.bitmap_era == BITMAPS_SINCE_19 ? target->version > V_BITMAPS
								     : target->version >= V_BITMAPS;
	target->names_vtable_targets = stats.with_vtables && target->version >= V_VTABLES &&
				       !target->options->only_listed_vtables &&
				       !vtable_list_was_removed(profile);
	target->old_spelling = stats.flags & FLAG_IR &&
			       (release ? !release_has(release, WITH_SEMICOLON_NAMES)
					: version_has_old_spelling(stats.source_version) &&
						  (target->text || target->version < V_BITMAPS));
	warn_of_losses(profile, &stats, target, report);
	return 0;
}
