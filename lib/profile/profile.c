#include "profile/profile.h"

#include "base/sort.h"
#include "profile/versions.h"

void profile_init(struct profile *profile)
{
	*profile = (struct profile){ 0 };
	pthread_mutex_init(&profile->lock, NULL);
}

void profile_reset(struct profile *profile)
{
	name_table_reset(&profile->names);
	counters_reset(&profile->counters);
	runs_free(&profile->runs);
	heap_free(&profile->heap);
	accesses_free(&profile->accesses);
	samples_free(&profile->samples);
}

void profile_free(struct profile *profile)
{
	profile_reset(profile);
	counters_free(&profile->counters);
	name_table_free(&profile->names);
	kinds_free(&profile->kinds);
	pthread_mutex_destroy(&profile->lock);
}

void profile_add(struct profile *profile, const struct record *record,
		 const struct input_pos *place)
{
	switch (record_kinds[record->type].family) {
	case FAMILY_COUNTERS:
		if (record->type == RECORD_FUNC)
			kinds_note_func(&profile->kinds, &record->traits, place);
		counters_add(&profile->counters, &profile->names, record);
		break;
	case FAMILY_RUNS:
		runs_add(&profile->runs, &profile->names, record);
		break;
	case FAMILY_HEAP:
		heap_add(&profile->heap, &profile->names, record);
		break;
	case FAMILY_SAMPLES:
		if (record->type == RECORD_SAMPLE)
			kinds_note_sample(&profile->kinds, &record->sample, place);
		samples_add(&profile->samples, &profile->names, record);
		break;
	case FAMILY_ACCESSES:
		name_table_keep(&profile->names, &record->name);
		accesses_add(&profile->accesses, record);
		break;
	}
}

struct input_pos adder_lock(struct profile_adder *adder)
{
	if (!adder->locked)
		pthread_mutex_lock(&adder->profile->lock);
	adder->locked = true;
	if (!adder->in)
		return (struct input_pos){ adder->input, "the input", 0 };
	return (struct input_pos){ adder->input, adder->in->name, adder->in->line };
}

void adder_unlock(struct profile_adder *adder)
{
	if (adder->locked)
		pthread_mutex_unlock(&adder->profile->lock);
	adder->locked = false;
}

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct profile_adder *adder = (struct profile_adder *)sink;
	struct input_pos place = adder_lock(adder);

	(void)report;
	profile_add(adder->profile, record, &place);
	return 0;
}

static void add_run(struct sink *sink, const struct record *records, size_t count)
{
	struct profile_adder *adder = (struct profile_adder *)sink;
	struct input_pos place = adder_lock(adder);
	const struct func_traits *noted = NULL;

	place.line -= count;
	for (size_t i = 0; i < count; i++) {
		const struct func_traits *traits = &records[i].traits;

		place.line++;
		if (records[i].type != RECORD_FUNC ||
		    (noted && noted->flags == traits->flags &&
		     noted->source_version == traits->source_version))
			continue;
		kinds_note_func(&adder->profile->kinds, traits, &place);
		noted = traits;
	}
	counters_add_run(&adder->profile->counters, &adder->profile->names, records, count);
	adder_unlock(adder); /* other threads add while this one parses */
}

struct profile_adder profile_adder(struct profile *profile, const struct input *in, size_t input)
{
	return (struct profile_adder){
		{ .put = add_record, .resolves_hashes = true, .put_run = add_run },
		profile,
		in,
		input,
		false
	};
}

void profile_add_counters(struct profile *profile, const struct profile *part)
{
	size_t total = name_table_size(&part->names);
	name_id ids[NAME_BATCH];

	pthread_mutex_lock(&profile->lock);
	for (name_id first = 0; first < total; first += NAME_BATCH) {
		size_t count = (size_t)min_u64(NAME_BATCH, total - first);

		name_table_add_batch(&profile->names, name_at(&part->names, first), count, ids);
		counters_prefetch(&profile->counters, ids, count);
		for (size_t i = 0; i < count; i++)
			for (const struct func *f = funcs_named(&part->counters, first + i); f;
			     f = f->next)
				counters_add_func(&profile->counters, ids[i], f);
	}
	pthread_mutex_unlock(&profile->lock);
}

int profile_finish(struct profile *profile, struct report *report)
{
	find_old_spellings(profile);
	profile->kinds.bitmap_eras |= counters_finish(&profile->counters);
	runs_finish(&profile->runs);
	heap_finish(&profile->heap, profile->sums_heap);
	accesses_finish(&profile->accesses);
	samples_finish(&profile->samples);
	if (kinds_check(&profile->kinds, report) < 0)
		return -1;
	warn_of_changed_hashes(profile, report);
	return 0;
}

/* Two texts can share a hash, by which alone the heap store knows a function. */
static bool has_heap_sites(const struct profile *profile, name_id id)
{
	struct name bare = name_of_hash(name_at(&profile->names, id)->hash);

	return profile->heap.sites.count && heap_sites_of(&profile->heap, bare.hash) &&
	       name_table_find(&profile->names, &bare) == id;
}

static bool has_records(const struct profile *profile, name_id id)
{
	const struct name *name = name_at(&profile->names, id);
	const struct record *accesses;

	return counters_have(&profile->counters, id) || samples_have(&profile->samples, id) ||
	       has_heap_sites(profile, id) ||
	       (name_has_text(name) && accesses_of(&profile->accesses, name, &accesses));
}

/* The names that have records, and NO_NAME for the lines without one, as they are spelled. */
static size_t list_spellings(const struct profile *profile, struct sort_item *items,
			     struct arena *spellings)
{
	struct buffer spelling = { 0 };
	size_t count = 0;

	items[count++] = sort_item(bytes_of_string("-"), NO_NAME);
	for (name_id id = 0; id < name_table_size(&profile->names); id++) {
		const struct name *name = name_at(&profile->names, id);

		if (!has_records(profile, id))
			continue;
		if (name_is_plain(name)) {
			items[count++] = sort_item(name->text, id);
			continue;
		}
		spelling.len = 0;
		put_name(&spelling, name);
		items[count++] = sort_item(arena_keep(spellings, buffer_bytes(&spelling)), id);
	}
	buffer_free(&spelling);
	return count;
}

static int walk_accesses(const struct profile *profile, const struct name *symbol,
			 struct sink *sink, struct report *report)
{
	const struct record *records;
	size_t count = accesses_of(&profile->accesses, symbol, &records);

	for (size_t i = 0; i < count; i++)
		if (sink_put(sink, &records[i], report) < 0)
			return -1;
	return 0;
}

static int walk_name(const struct profile *profile, name_id id, struct sink *sink,
		     struct report *report)
{
	const struct name_table *names = &profile->names;

	if (id == NO_NAME)
		return runs_walk(&profile->runs, names, sink, report) < 0
			       ? -1
			       : walk_accesses(profile, &(struct name){ 0 }, sink, report);
	const struct name *name = name_at(names, id);

	if (counters_walk(&profile->counters, names, id, sink, report) < 0 ||
	    samples_walk(&profile->samples, names, id, sink, report) < 0 ||
	    (has_heap_sites(profile, id) &&
	     heap_walk(&profile->heap, names, name->hash, sink, report) < 0))
		return -1;
	return name_has_text(name) ? walk_accesses(profile, name, sink, report) : 0;
}

enum { NAMES_IN_PIECE = 256 };

struct sorted_names {
	const struct profile *profile;
	struct sort_item *items;
	size_t count;
};

static int walk_piece(const void *context, size_t piece, struct sink *sink, struct report *report)
{
	enum { AT_ONCE = 32 };
	const struct sorted_names *sorted = context;
	const struct profile *profile = sorted->profile;
	size_t end = (size_t)min_u64((piece + 1) * NAMES_IN_PIECE, sorted->count);
	name_id ids[AT_ONCE];

	for (size_t first = piece * NAMES_IN_PIECE; first < end; first += AT_ONCE) {
		const struct sort_item *items = sorted->items + first;
		size_t count = (size_t)min_u64(AT_ONCE, end - first);

		for (size_t i = 0; i < count; i++) {
			ids[i] = items[i].id;
			bytes_prefetch(bytes_of(items[i].text, items[i].len));
			if (ids[i] != NO_NAME)
				__builtin_prefetch(name_at(&profile->names, ids[i]));
		}
		counters_prefetch_walks(&profile->counters, &profile->names, ids, count);
		for (size_t i = 0; i < count; i++)
			if (walk_name(profile, ids[i], sink, report) < 0)
				return -1;
	}
	return 0;
}

int profile_walk(const struct profile *profile, unsigned threads, struct sink *sink,
		 struct report *report)
{
	struct sorted_names sorted = {
		profile, allocate(name_table_size(&profile->names) + 1, sizeof *sorted.items), 0
	};
	struct arena spellings = { 0 };

	sorted.count = list_spellings(profile, sorted.items, &spellings);
	sort_strings(sorted.items, sorted.count, threads);
	struct pieces pieces = { (sorted.count + NAMES_IN_PIECE - 1) / NAMES_IN_PIECE, walk_piece,
				 &sorted };
	int status = sink_put_pieces(sink, &pieces, report);

	arena_free(&spellings);
	free(sorted.items);
	return status;
}
