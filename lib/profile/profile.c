#include "profile/profile.h"

#include "base/sort.h"
#include "base/threads.h"
#include "model/scale.h"
#include "profile/families.h"
#include "profile/spellings.h"
#include "profile/versions.h"

struct profile *profile_new(bool sums_heap, const struct name_table *program_names)
{
	struct profile *profile = allocate(1, sizeof *profile);

	*profile = (struct profile){ .sums_heap = sums_heap, .program_names = program_names };
	profile->locks = allocate(1, sizeof *profile->locks);
	pthread_mutex_init(&profile->locks->whole, NULL);
	pthread_rwlock_init(&profile->locks->counts, NULL);
	for (size_t i = 0; i < COUNT_OF(profile->locks->stripes); i++)
		pthread_mutex_init(&profile->locks->stripes[i], NULL);
	return profile;
}

/* Of all the stores, only that of counters is refilled often. */
static void reopen_without_other_stores(struct profile *profile)
{
	assert(!profile->open_adders);
#define FREE(family, type, name)                                                                   \
	if ((family) != FAMILY_COUNTERS && profile_has(profile, family))                           \
		name##_free(&profile->name);
	EACH_FAMILY(FREE)
	profile->families &= 1U << FAMILY_COUNTERS;
	profile->is_finished = profile->overflowed = false;
}

void profile_reset(struct profile *profile)
{
	reopen_without_other_stores(profile);
	name_table_reset(&profile->names);
	counters_reset(&profile->counters);
	profile->families = 0;
}

bool profile_clear(struct profile *profile)
{
	if (profile->joined_spellings)
		return false;
	reopen_without_other_stores(profile);
	counters_clear(&profile->counters);
	kinds_free(&profile->kinds);
	profile->kinds = (struct kinds){ .mixes_bytes = profile->kinds.mixes_bytes };
	profile->warned_of_overflow = false;
	return true;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	profile_reset(profile);
	counters_free(&profile->counters);
	name_table_free(&profile->names);
	kinds_free(&profile->kinds);
	pthread_mutex_destroy(&profile->locks->whole);
	pthread_rwlock_destroy(&profile->locks->counts);
	for (size_t i = 0; i < COUNT_OF(profile->locks->stripes); i++)
		pthread_mutex_destroy(&profile->locks->stripes[i]);
	free(profile->locks);
	free(profile);
}

void profile_mix_bytes(struct profile *profile)
{
	profile->kinds.mixes_bytes = true;
}

void profile_replace(struct profile *profile, struct profile *other)
{
	struct profile old = *profile;

	*profile = *other;
	*other = old;
	profile_free(other);
}

void profile_use_threads(struct profile *profile, unsigned threads)
{
	profile->counters.threads = threads;
}

void profile_keep_spellings(struct profile *profile)
{
	profile->keeps_spellings = true;
}

bool profile_has(const struct profile *profile, enum family family)
{
	return profile->families >> family & 1;
}

#define HAS(family, name, id)                                                                      \
	(profile_has(profile, family) && name##_have(&profile->name, &profile->names, id))

static bool has_records(const struct profile *profile, name_id id)
{
#define OR_HAS(family, type, name) || HAS(family, name, id)
	return false EACH_FAMILY(OR_HAS);
}

static int walk_name(const struct profile *profile, name_id id, struct sink *sink,
		     struct report *report)
{
#define WALK(family, type, name)                                                                   \
	if (HAS(family, name, id) &&                                                               \
	    name##_walk(&profile->name, &profile->names, id, sink, report) < 0)                    \
		return -1;
	EACH_FAMILY(WALK)
	return 0;
}

/* Finds the hashes that the programs have a name for. */
struct name_finder {
	struct sink sink;
	const struct name_table *known;
	struct name_table found;
	struct arena scratch;
};

static struct name find_name(struct name name, void *context, struct arena *scratch)
{
	struct name_finder *finder = context;
	name_id id = name_has_text(&name) ? NO_NAME : name_table_find(finder->known, &name);

	(void)scratch;
	if (id != NO_NAME)
		name_table_add(&finder->found, name_at(finder->known, id));
	return name;
}

static int find_names(struct sink *sink, const struct record *record, struct report *report)
{
	struct name_finder *finder = (struct name_finder *)sink;
	struct record copy = *record;

	(void)report;
	arena_reset(&finder->scratch);
	record_change_names(&copy, find_name, finder, &finder->scratch);
	return 0;
}

/* The commonest case by far, and so worth telling without a walk. */
static bool has_only_named_counters(const struct profile *profile, name_id id)
{
	const struct func *func = funcs_named(&profile->counters, id);

	return !(profile->families & ~(1U << FAMILY_COUNTERS | 1U << FAMILY_RUNS)) &&
	       !HAS(FAMILY_RUNS, runs, id) && name_has_text(name_at(&profile->names, id)) && func &&
	       !func->next && !func->extras;
}

static void name_hashes(struct profile *profile)
{
	struct name_finder finder = { { .put = find_names },
				      profile->program_names,
				      .found.borrows_texts = true };

	walk_name(profile, NO_NAME, &finder.sink, NULL);
	for (name_id id = 0; id < name_table_size(&profile->names); id++)
		if (!has_only_named_counters(profile, id))
			walk_name(profile, id, &finder.sink, NULL);
	for (name_id id = 0; id < name_table_size(&finder.found); id++)
		name_table_add(&profile->names, name_at(&finder.found, id));
	name_table_free(&finder.found);
	arena_free(&finder.scratch);
}

/* Warns at the first record that has a count at the limit, and ends the walk there. */
static int find_overflow(struct sink *sink, const struct record *record, struct report *report)
{
	uint64_t largest = max_u64(record->count, record->type == RECORD_SAMPLE ? record->head : 0);

	(void)sink;
	for (size_t i = 0; i < record->counter_count; i++)
		largest = max_u64(largest, record->counters[i]);
	EACH_MIB_FIELD (field, record->mib ? record->mib->fields : 0)
		largest = max_u64(largest, record->mib->values[field]);
	if (largest < COUNTER_MAX)
		return 0;
	warn_of_overflow(report, record);
	return -1;
}

int profile_finish(struct profile *profile, struct report *report)
{
	assert(!profile->is_finished && !profile->open_adders);
	if (!profile->keeps_spellings && kinds_have_level(&profile->kinds, FLAG_IR))
		profile->joined_spellings =
			join_old_spellings(&profile->counters, &profile->runs, &profile->names);
	profile->kinds.bitmap_eras |= bitmap_eras_of(&profile->counters);
	profile->heap.sums_contexts = profile->sums_heap;
#define FINISH(family, type, name)                                                                 \
	profile->overflowed |= profile_has(profile, family) && name##_finish(&profile->name);
	EACH_FAMILY(FINISH)
	profile->is_finished = true;
	if (kinds_check(&profile->kinds, report) < 0)
		return -1;
	if (profile->program_names && name_table_size(profile->program_names))
		name_hashes(profile);
	if (profile->overflowed && !profile->warned_of_overflow &&
	    profile_walk(profile, 1, &(struct sink){ .put = find_overflow }, report) == 0)
		warn_of_overflow(report, NULL);
	profile->warned_of_overflow |= profile->overflowed;
	return 0;
}

void profile_warn_of_versions(struct profile *profile, struct report *report)
{
	kinds_warn_of_schemes(&profile->kinds, report);
	warn_of_changed_hashes(profile_counters(profile), &profile->names, report);
}

void profile_note_partly_cold(const struct profile *profile, struct report *report)
{
	note_partly_cold(profile_heap(profile)->partly_cold, profile->sums_heap, report);
}

enum { NAMES_IN_PIECE = 256, PREFETCHED_NAMES = 32 };

struct sorted_names {
	const struct profile *profile;
	struct sort_item *items;
	size_t count, in_piece;
};

/* A sampled function has many long lines, and a piece's text should fit in the cache. */
static size_t names_in_piece(const struct sample_store *samples)
{
	enum { ENTRIES_IN_PIECE = 1024 };
	uint64_t entries = samples->entry_count;

	return entries ? (size_t)min_u64(NAMES_IN_PIECE, 1 + (uint64_t)ENTRIES_IN_PIECE *
									 samples->functions.count /
									 entries)
		       : NAMES_IN_PIECE;
}

/* Put each plain name that has records at its id. The others get no text. */
static void list_plain_names(struct item_range range, void *context)
{
	const struct sorted_names *sorted = context;

	for (name_id id = (name_id)range.first; id < range.end; id++) {
		const struct name *name = name_at(&sorted->profile->names, id);
		bool is_listed = has_records(sorted->profile, id) && name_is_plain(name);

		sorted->items[id] = sort_item(is_listed ? name->text : bytes_of(NULL, 0), id);
	}
}

/* The names that have records, and NO_NAME for the lines without one, as they are spelled. */
static void list_spellings(struct sorted_names *sorted, unsigned threads, struct arena *spellings)
{
	const struct name_table *names = &sorted->profile->names;
	struct sort_item *items = sorted->items;
	struct buffer spelling = { 0 };

	share_ranges(name_table_size(names), threads, list_plain_names, sorted);
	for (name_id id = 0; id < name_table_size(names); id++) {
		if (items[id].text) {
			items[sorted->count++] = items[id];
		} else if (has_records(sorted->profile, id)) {
			spelling.len = 0;
			put_name(&spelling, name_at(names, id));
			items[sorted->count++] =
				sort_item(arena_keep(spellings, buffer_bytes(&spelling)), id);
		}
	}
	items[sorted->count++] = sort_item(bytes_of_string("-"), NO_NAME);
	buffer_free(&spelling);
}

/* The order of spellings is a random one in memory. */
static void prefetch_names(const struct profile *profile, const struct sort_item *items,
			   size_t count)
{
	name_id ids[PREFETCHED_NAMES] = { 0 };

	for (size_t i = 0; i < count; i++) {
		ids[i] = items[i].id;
		bytes_prefetch(bytes_of(items[i].text, items[i].len));
		if (ids[i] != NO_NAME)
			memory_prefetch(name_at(&profile->names, ids[i]));
	}
	counters_prefetch(&profile->counters, ids, count);
	counters_prefetch_targets(&profile->counters, &profile->names, ids, count);
}

static int walk_piece(const void *context, size_t piece, struct sink *sink, struct report *report)
{
	const struct sorted_names *sorted = context;
	size_t end = (size_t)min_u64((piece + 1) * sorted->in_piece, sorted->count);

	for (size_t i = piece * sorted->in_piece; i < end; i++) {
		if (i % PREFETCHED_NAMES == 0)
			prefetch_names(sorted->profile, sorted->items + i,
				       (size_t)min_u64(PREFETCHED_NAMES, end - i));
		if (walk_name(sorted->profile, sorted->items[i].id, sink, report) < 0)
			return -1;
	}
	return 0;
}

int profile_walk(const struct profile *profile, unsigned threads, struct sink *sink,
		 struct report *report)
{
	struct sorted_names sorted = {
		profile, allocate(name_table_size(&profile->names) + 1, sizeof *sorted.items), 0,
		names_in_piece(&profile->samples)
	};
	struct arena spellings = { 0 };

	assert(profile->is_finished);
	list_spellings(&sorted, threads, &spellings);
	sort_strings(sorted.items, sorted.count, threads);
	struct pieces pieces = { (sorted.count + sorted.in_piece - 1) / sorted.in_piece, walk_piece,
				 &sorted, 0 };
	int status = sink_put_pieces(sink, &pieces, report);

	arena_free(&spellings);
	free(sorted.items);
	return status;
}

const struct kinds *profile_kinds(const struct profile *profile)
{
	return &profile->kinds;
}

const struct name_table *profile_names(const struct profile *profile)
{
	return &profile->names;
}

#define ACCESSOR(family, type, name)                                                               \
	const struct type *profile_##name(const struct profile *profile)                           \
	{                                                                                          \
		assert(profile->is_finished);                                                      \
		return &profile->name;                                                             \
	}
EACH_FAMILY(ACCESSOR)
