#include "format/heap/target.h"

#include "model/scale.h"

enum { DEFAULT_VERSION = 3 };

static uint32_t fields_known_to(unsigned release)
{
	if (!release_has(release, WITH_DENSITY_FIELDS))
		return MIB_UP_TO(MIB_DATA_TYPE);
	return MIB_UP_TO(release_has(release, WITH_SCHEMAS) ? MIB_HISTOGRAM_POINTER
							    : MIB_MAX_LIFETIME_DENSITY);
}

struct heap_stats {
	struct heap_traits traits;
	uint32_t fields;
	size_t with_callees, with_histograms;
};

static struct heap_stats heap_stats_of(const site_list *sites)
{
	struct heap_stats stats = { .traits.version = NO_MEMPROF };

	for (size_t i = 0; i < sites->count; i++) {
		const struct heap_site *site = &sites->items[i];
		bool has_more = site->word_count > (unsigned)__builtin_popcount(site->fields);

		merge_heap_traits(&stats.traits, &site->traits);
		stats.fields |= site->fields;
		stats.with_callees += has_more && site->is_call;
		stats.with_histograms += has_more && !site->is_call;
	}
	return stats;
}

static int choose_version(const struct heap_stats *stats, bool has_extras, unsigned release)
{
	int version = has_extras ? MEMPROF_WITH_CALLEES : (int)stats->traits.version;
	unsigned container = stats->traits.container;

	if (version == NO_MEMPROF)
		version =
			container && !release_has(indexed_version_release(container), WITH_SCHEMAS)
				? 0
				: DEFAULT_VERSION;
	if (!release || range_has(memprof_readers(version), release))
		return version;
	return range_has(memprof_readers(DEFAULT_VERSION), release) ? DEFAULT_VERSION : 0;
}

/* The oldest release that reads the version, and is no older than the one that made the profile. */
static unsigned likely_release(const struct heap_stats *stats, int version)
{
	struct release_range readers = memprof_readers(version);
	unsigned release =
		stats->traits.container ? indexed_version_release(stats->traits.container) : 0;

	if (stats->traits.version > 0 && version == 0)
		release = 0;
	if (!release)
		release = version ? readers.first : releases_with(WITH_DENSITY_FIELDS).first;
	return (unsigned)min_u64(max_u64(release, readers.first), readers.last);
}

static uint32_t choose_schema(const struct heap_stats *stats, unsigned release, int version)
{
	uint32_t schema = stats->fields & fields_known_to(release);

	if (!release_has(release, WITH_SCHEMAS))
		return fields_known_to(release);
	if (version == 0)
		return schema | MIB_UP_TO(MIB_MAX_LIFETIME_DENSITY);
	/* Without this field every context that lives long would be cold. */
	if (stats->fields & MIB_BIT(MIB_TOTAL_ACCESSES) && stats->traits.version != version)
		schema |= MIB_BIT(MIB_TOTAL_LIFETIME_DENSITY);
	return schema ? schema : MIB_MAIN_FIELDS;
}

static uint64_t scaled(uint64_t value, uint64_t numerator, uint64_t denominator)
{
	return multiply_fraction(
		value, (struct fraction){ numerator, denominator ? denominator : 1 }, NULL);
}

static void fill(struct mib *mib, unsigned field, uint64_t value)
{
	if (!(mib->fields & MIB_BIT(field)))
		mib_set(mib, field, value);
}

/* Guess what is absent, as if all allocations were alike. Densities are in hundredths. */
static void estimate_fields(struct mib *mib)
{
	static const unsigned totals[] = { MIB_TOTAL_ACCESSES, MIB_TOTAL_SIZE, MIB_TOTAL_LIFETIME,
					   MIB_TOTAL_DENSITY, MIB_TOTAL_LIFETIME_DENSITY };
	uint64_t *v = mib->values;
	uint64_t count = v[MIB_ALLOC_COUNT];
	uint64_t lifetime = max_u64(scaled(v[MIB_TOTAL_LIFETIME], 1, count), 1);
	uint64_t hundredfold = saturating_multiply(count, 100);
	bool is_judged_by_averages =
		!(mib->fields & (MIB_BIT(MIB_MAX_ACCESSES) | MIB_BIT(MIB_MIN_SIZE)));

	fill(mib, MIB_TOTAL_DENSITY,
	     mib->fields & MIB_BIT(MIB_TOTAL_ACCESSES)
		     ? scaled(v[MIB_TOTAL_ACCESSES], hundredfold, v[MIB_TOTAL_SIZE])
		     : scaled(v[MIB_TOTAL_LIFETIME_DENSITY], lifetime, 1000));
	fill(mib, MIB_TOTAL_ACCESSES, scaled(v[MIB_TOTAL_DENSITY], v[MIB_TOTAL_SIZE], hundredfold));
	fill(mib, MIB_TOTAL_LIFETIME_DENSITY, scaled(v[MIB_TOTAL_DENSITY], 1000, lifetime));
	for (size_t i = 0; i < COUNT_OF(totals); i++) {
		/* Each total is followed by its minimum and maximum. */
		fill(mib, totals[i] + 1, scaled(v[totals[i]], 1, count));
		fill(mib, totals[i] + 2, scaled(v[totals[i]], 1, count));
	}
	if (!is_judged_by_averages || mib_is_cold_in_16(mib) == (mib_class(mib) == HEAP_COLD))
		return;
	/* The guess must not change the verdict of clang 16. */
	v[MIB_MIN_SIZE] = max_u64(min_u64(v[MIB_MIN_SIZE], UINT32_MAX), 1);
	v[MIB_MAX_ACCESSES] =
		v[MIB_MIN_SIZE] * COLD_ACCESSES_PER_BYTE_IN_16 - (mib_class(mib) == HEAP_COLD);
	v[MIB_MIN_ACCESSES] = min_u64(v[MIB_MIN_ACCESSES], v[MIB_MAX_ACCESSES]);
}

static bool is_cold_for(const struct mib *mib, unsigned release)
{
	return release && !release_has(release, WITH_DENSITY_RULE) ? mib_is_cold_in_16(mib)
								   : mib_class(mib) == HEAP_COLD;
}

struct changes {
	size_t filled, cut, reclassed;
};

static void fit_context(struct heap_site *site, uint32_t schema, unsigned release,
			struct changes *changes, struct arena *arena)
{
	struct mib mib = site_mib(site);
	bool was_cold = is_cold_for(
		&mib, site->traits.container ? indexed_version_release(site->traits.container) : 0);
	bool cut = mib.values[MIB_ALLOC_COUNT] > UINT32_MAX;

	mib.histogram_len = 0;
	if (cut)
		scale_mib(&(struct scale){ .factor = { UINT32_MAX, mib.values[MIB_ALLOC_COUNT] } },
			  &mib, arena);
	if (schema & ~mib.fields) {
		estimate_fields(&mib);
		changes->filled++;
	}
	for (unsigned field = 1; field < MIB_FIELDS; field++) {
		uint64_t most = !(schema & MIB_BIT(field))    ? 0
				: mib_fields[field].size == 4 ? UINT32_MAX
							      : UINT64_MAX;

		cut |= most && mib.values[field] > most;
		mib.values[field] = min_u64(mib.values[field], most);
	}
	mib.fields = schema;
	changes->cut += cut;
	changes->reclassed += was_cold != is_cold_for(&mib, release);
	site_set_mib(site, &mib, arena);
}

static void fit_contexts(site_list *sites, uint32_t schema, unsigned release, struct arena *arena,
			 struct report *report)
{
	struct changes changes = { 0 };

	for (size_t i = 0; i < sites->count; i++)
		if (!sites->items[i].is_call)
			fit_context(&sites->items[i], schema, release, &changes, arena);
	if (changes.filled)
		report_warning(
			report,
			"filled in the fields that %zu heap context%s lacked, from averages or with zero",
			changes.filled, plural(changes.filled));
	if (changes.cut)
		report_warning(
			report,
			"cut fields of %zu heap context%s to the 32 bits that the format has; averages are kept",
			changes.cut, plural(changes.cut));
	if (changes.reclassed)
		report_warning(
			report,
			"clang %u will class %zu heap context%s differently, as cold or not, from the release that made the profile",
			release, changes.reclassed, plural(changes.reclassed));
}

static void warn_of_losses(const struct heap_stats *stats, size_t accesses, uint32_t lost_fields,
			   int version, struct report *report)
{
	struct buffer losses = { 0 };

	note_loss(&losses, version < MEMPROF_WITH_CALLEES, stats->with_callees,
		  "call sites' callees");
	note_loss(&losses, version < MEMPROF_WITH_CALLEES, accesses, "data access records");
	note_loss(&losses, true, stats->with_histograms, "access histograms");
	note_loss(&losses, true, (size_t)__builtin_popcount(lost_fields), "MemInfoBlock fields");
	if (losses.len)
		report_warning(
			report,
			"left out, since MemProf version %d for this release cannot hold them: %s",
			version, buffer_string(&losses));
	buffer_free(&losses);
}

int heap_prepare(struct heap_data *data, const struct profile *profile,
		 const struct write_options *options, struct report *report)
{
	struct heap_stats stats = heap_stats_of(&profile_heap(profile)->sites);
	size_t accesses = profile_accesses(profile)->records.count;
	int version =
		options->memprof_version != NO_MEMPROF
			? options->memprof_version
			: choose_version(&stats, stats.with_callees || accesses, options->release);
	unsigned release = options->release ? options->release : likely_release(&stats, version);
	struct release_range readers = memprof_readers(version);
	site_list sites = { 0 };

	*data = (struct heap_data){ 0 };
	if (!range_has(readers, release))
		return report_fatal(
			report, "LLVM %u cannot read MemProf version %d, which needs LLVM %u to %u",
			release, version, readers.first, readers.last);
	if (options->needs_schema && version == 0)
		return report_fatal(
			report,
			"--memprof-minimal needs a MemProf version above 0, for LLVM %u or later",
			releases_with(WITH_SCHEMAS).first);
	if (!options->release && readers.last < NEWEST_RELEASE)
		report_note(
			report,
			"writing MemProf version %d, which clang %u and later refuse; choose the release with --llvm N or PROF_LLVM=N",
			version, readers.last + 1);
	data->traits = (struct heap_traits){ (int8_t)version,
					     (uint8_t)release_indexed_version(release), false };
	data->schema = options->heap_schema && version ? options->heap_schema
						       : choose_schema(&stats, release, version);
	/* The two fields of histograms say nothing without their counts. */
	warn_of_losses(&stats, accesses,
		       options->heap_schema
			       ? 0
			       : stats.fields & ~data->schema & MIB_UP_TO(MIB_MAX_LIFETIME_DENSITY),
		       version, report);
	ARRAY_APPEND(sites, profile_heap(profile)->sites.items, profile_heap(profile)->sites.count);
	fit_contexts(&sites, data->schema, release, &data->arena, report);
	expand_records(data, &sites, &profile_heap(profile)->stacks);
	free(sites.items);
	for (size_t i = 0; version >= MEMPROF_WITH_CALLEES && i < accesses; i++)
		accesses_add(&data->accesses, &data->names,
			     &profile_accesses(profile)->records.items[i]);
	return 0;
}
