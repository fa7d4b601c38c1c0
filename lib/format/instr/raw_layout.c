#include "format/instr/raw_layout.h"

#include <inttypes.h>

#include "base/md5.h"
#include "base/threads.h"
#include "format/instr/blocks.h"
#include "format/instr/raw_names.h"

enum { MOST_LAYOUTS = 256, FIRST_BUDGET = 4 << 20, FULL_BUDGET = 48 << 20 };

static struct bytes section_bytes(const struct cursor *section)
{
	return bytes_of(section_start(section), cursor_left(section));
}

static void report_fault(const struct raw_part *part, uint32_t function, const char *fault,
			 const struct input *in)
{
	const struct correlation *records = part->correlation;

	if (records)
		report_at_offset(in, part->start, "function %s of %s %s",
				 excerpt(records->names[function]).text, records->program, fault);
	else
		report_at_offset(in, part->records.pos + (size_t)function * part->format.size,
				 "function record %" PRIu32 " %s", function + 1, fault);
}

static void read_functions(struct raw_layout *layout, const struct raw_part *part,
			   const struct input *in)
{
	/* Records may share counters, but not so often that a small file stands for a vast profile. */
	enum { MOST_SHARING = 16, SLACK = 1 << 16 };
	uint64_t allowance =
		MOST_SHARING * ((uint64_t)layout->counters_len + layout->bitmaps_len) + SLACK;
	uint64_t main_hash = md5_hash("main", strlen("main"));
	uint64_t reached = 0;

	layout->functions = allocate(layout->count, sizeof *layout->functions);
	layout->is_in_order = !layout->uniform_len;
	for (uint32_t i = 0; i < layout->count; i++) {
		struct raw_function *function = &layout->functions[i];

		raw_pace(in, i);
		*function =
			part->correlation ? part->correlation->functions[i] : raw_function(part, i);
		const char *fault = raw_function_fault(part, function);
		uint64_t size = (uint64_t)function->counter_count * raw_counter_size(part) +
				function->bitmap_len;

		if (!fault && size > allowance)
			fault = "shares its counters with too many others";
		allowance -= fault ? 0 : size;
		if (raw_has_sites(function))
			ARRAY_PUSH(layout->with_sites, i);
		if (fault) {
			report_fault(part, i, fault, in);
			function->counter_count = 0;
		} else if (function->name_hash == main_hash) {
			layout->main = i;
		}
		layout->has_bitmaps |= function->bitmap_len != 0;
		layout->is_in_order &= !function->bitmap_len && function->counters_at >= reached &&
				       !(function->counters_at & (raw_counter_size(part) - 1));
		reached = function->counters_at + size;
	}
	layout->gaps = find_gaps(part, layout->functions, layout->count);
}

static void copy_names(struct raw_layout *layout)
{
	layout->names = allocate(layout->count, sizeof *layout->names);
	for (size_t i = 0; i < layout->count; i++)
		layout->names[i] =
			(struct name){ arena_keep(&layout->texts, layout->correlation->names[i]),
				       layout->functions[i].name_hash };
}

static struct raw_layout *new_layout(const struct raw_part *part)
{
	struct raw_layout *layout = allocate(1, sizeof *layout);

	*layout = (struct raw_layout){ .traits = part->traits,
				       .counters_len = cursor_left(&part->counters),
				       .bitmaps_len = cursor_left(&part->bitmaps),
				       .uniform_len = cursor_left(&part->uniform),
				       .correlation = part->correlation,
				       .count = part->function_count,
				       .main = NO_KEY,
				       .users = 1 };
	put_bytes(&layout->packed_names, section_bytes(&part->names));
	put_bytes(&layout->packed_vtable_names, section_bytes(&part->vtable_names));
	pthread_mutex_init(&layout->building, NULL);
	return layout;
}

void raw_layout_drop_names(struct raw_layout *layout)
{
	free(layout->names);
	layout->names = NULL;
	arena_free(&layout->texts);
}

/* The cache is locked. */
static void drop_user(struct raw_layout *layout)
{
	if (--layout->users)
		return;
	raw_layout_drop_names(layout);
	buffer_free(&layout->packed_names);
	buffer_free(&layout->packed_vtable_names);
	free(layout->functions);
	free(layout->with_sites.items);
	free(layout->gaps.items);
	name_table_free(&layout->vtable_names);
	free(layout->slots);
	pthread_mutex_destroy(&layout->building);
	free(layout);
}

void raw_layout_release(struct raw_cache *cache, struct raw_layout *layout)
{
	lock_eagerly(&cache->lock);
	drop_user(layout);
	pthread_mutex_unlock(&cache->lock);
}

static struct raw_layout *take_out(struct raw_cache *cache, size_t position)
{
	struct raw_layout **at = &cache->layouts.items[position];
	struct raw_layout *layout = *at;

	memmove((void *)at, (void *)(at + 1), (--cache->layouts.count - position) * sizeof *at);
	return layout;
}

static size_t layout_size(const struct raw_layout *layout)
{
	return layout->packed_names.len +
	       layout->count * (sizeof(struct raw_function) + sizeof(struct func_slot));
}

static uint64_t outline_hash(const struct raw_layout *layout)
{
	return hash_pair(hash_pair(layout->count, layout->packed_names.len), layout->counters_len);
}

/*
 * Memory must follow the size of the binaries, not their number. The runs of one mostly come
 * together, so the full budget is spent only after a dropped one has come back. Each thread may
 * be at another binary.
 */
static void admit(struct raw_cache *cache, struct raw_layout *layout, unsigned threads)
{
	uint64_t fewest_kept = max_u64(4, 2 * (uint64_t)threads);
	size_t total = 0;

	cache->needs_full_budget |= keyset_find(&cache->dropped, outline_hash(layout)) != NO_KEY;
	layout->users++;
	ARRAY_PUSH(cache->layouts, layout);
	if (cache->largest < layout_size(layout))
		cache->largest = layout_size(layout);
	for (size_t i = 0; i < cache->layouts.count; i++)
		total += layout_size(cache->layouts.items[i]);
	while (cache->layouts.count > MOST_LAYOUTS ||
	       (total > (cache->needs_full_budget ? FULL_BUDGET : FIRST_BUDGET) &&
		total / fewest_kept > cache->largest)) {
		total -= layout_size(cache->layouts.items[0]);
		keyset_add(&cache->dropped, outline_hash(cache->layouts.items[0]));
		drop_user(take_out(cache, 0));
	}
}

static bool has_same_vtable_names(const struct raw_layout *layout, const struct raw_part *part)
{
	return bytes_equal(buffer_bytes(&layout->packed_vtable_names),
			   section_bytes(&part->vtable_names));
}

static bool has_same_outline(const struct raw_layout *layout, const struct raw_part *part)
{
	return layout->count == part->function_count && layout->correlation == part->correlation &&
	       layout->traits.flags == part->traits.flags &&
	       layout->traits.source_version == part->traits.source_version &&
	       layout->counters_len == cursor_left(&part->counters) &&
	       layout->bitmaps_len == cursor_left(&part->bitmaps) &&
	       layout->uniform_len == cursor_left(&part->uniform) &&
	       bytes_equal(buffer_bytes(&layout->packed_names), section_bytes(&part->names)) &&
	       has_same_vtable_names(layout, part);
}

static bool is_sound(struct raw_layout *layout)
{
	pthread_mutex_lock(&layout->building);
	pthread_mutex_unlock(&layout->building);
	return layout->sound;
}

/* The most recent layout that may be the part's; a rebuilt binary supersedes its old one. */
static struct raw_layout *find_candidate(struct raw_cache *cache, const struct raw_part *part)
{
	for (size_t i = cache->layouts.count; i-- > 0;) {
		if (has_same_outline(cache->layouts.items[i], part)) {
			struct raw_layout *layout = take_out(cache, i);

			ARRAY_PUSH(cache->layouts, layout);
			layout->users++;
			return layout;
		}
	}
	return NULL;
}

struct raw_layout *raw_layout_get(struct raw_cache *cache, const struct raw_part *part,
				  unsigned threads, const struct input *in)
{
	lock_eagerly(&cache->lock);
	struct raw_layout *layout = find_candidate(cache, part);

	if (layout) {
		pthread_mutex_unlock(&cache->lock);
		if (is_sound(layout) &&
		    (part->correlation || raw_functions_match(part, layout->functions, in)))
			return layout;
		lock_eagerly(&cache->lock);
		drop_user(layout);
	}
	layout = new_layout(part);
	/* Nobody else can have it yet; a plain lock would look like a wrong order of locks. */
	if (pthread_mutex_trylock(&layout->building) != 0)
		abort();
	admit(cache, layout, threads);
	pthread_mutex_unlock(&cache->lock);

	read_functions(layout, part, in);
	if (part->correlation)
		copy_names(layout);
	else
		layout->names =
			raw_read_names(part, layout->functions, buffer_bytes(&layout->packed_names),
				       &layout->texts, threads, in);
	for (size_t i = 0; i < layout->count; i++)
		layout->names_len += layout->names[i].text.len;
	read_name_chunks(part->vtable_names, in, &layout->vtable_names);
	/* A mapped file may have changed since its outline was copied, and others will match that. */
	layout->sound = input_status(in) == 0 && has_same_vtable_names(layout, part);
	pthread_mutex_unlock(&layout->building);
	return layout;
}

void raw_cache_init(struct raw_cache *cache)
{
	*cache = (struct raw_cache){ 0 };
	pthread_mutex_init(&cache->lock, NULL);
}

void raw_cache_drop_slots(struct raw_cache *cache)
{
	for (size_t i = cache->layouts.count; i-- > 0;)
		if (cache->layouts.items[i]->slots)
			drop_user(take_out(cache, i));
	cache->filled = 0;
	cache->wants_all_slots = cache->has_refused = false;
}

void raw_cache_free(struct raw_cache *cache)
{
	for (size_t i = 0; i < cache->layouts.count; i++)
		drop_user(cache->layouts.items[i]);
	free((void *)cache->layouts.items);
	keyset_free(&cache->dropped);
	pthread_mutex_destroy(&cache->lock);
}
