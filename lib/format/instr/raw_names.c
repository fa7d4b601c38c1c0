#include "format/instr/raw_names.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/keyset.h"
#include "base/threads.h"
#include "format/ondisk/name_chunks.h"

/*
 * Threads unpack chunks and copy names at once. In between they take turns, in the order of the
 * chunks, so that the first text with a hash wins and none after damage is used.
 */
struct naming {
	const struct raw_function *functions;
	size_t count;
	struct name *names;
	struct arena *texts;
	struct index by_hash; /* the first function that has each */

	pthread_mutex_t lock;
	pthread_cond_t turn_ended;
	struct cursor rest;
	size_t taken, ended;
	bool is_damaged;
};

/* A name that some function has. Those of no function are unused code. */
struct match {
	uint32_t function;
	struct bytes text;
	unsigned char *copy; /* where it goes, unless the function has a name already */
};

typedef ARRAY(struct match) match_list;

static uint32_t first_with_hash(const struct naming *n, uint64_t hash)
{
	struct index_search search = index_search(&n->by_hash, hash);

	for (uint32_t id; index_next(&search, &id);)
		if (n->functions[id].name_hash == hash)
			return id;
	return NO_KEY;
}

static void index_functions(struct naming *n)
{
	enum { AHEAD = 16 };

	index_reserve(&n->by_hash, n->count);
	for (size_t i = 0; i < n->count; i++) {
		uint64_t hash = n->functions[i].name_hash;

		if (i + AHEAD < n->count)
			index_prefetch(&n->by_hash, n->functions[i + AHEAD].name_hash);
		n->names[i] = name_of_hash(hash);
		if (first_with_hash(n, hash) == NO_KEY)
			index_add(&n->by_hash, hash, i);
	}
}

static void find_matches(const struct naming *n, const struct name_chunks *chunk,
			 match_list *matches)
{
	for (size_t i = 0; i < chunk->texts.count; i++)
		index_prefetch(&n->by_hash, chunk->hashes.items[i]);
	for (size_t i = 0; i < chunk->texts.count; i++) {
		uint32_t function = first_with_hash(n, chunk->hashes.items[i]);

		if (function != NO_KEY)
			ARRAY_PUSH(*matches,
				   (struct match){ function, chunk->texts.items[i], NULL });
	}
}

/* Returns false if no chunk is left. */
static bool take_chunk(struct naming *n, struct cursor *chunk, size_t *turn)
{
	pthread_mutex_lock(&n->lock);
	bool is_left = !n->is_damaged && !n->rest.missing && cursor_left(&n->rest);

	*chunk = n->rest;
	*turn = n->taken;
	n->taken += is_left;
	if (is_left)
		name_chunks_skip(&n->rest);
	pthread_mutex_unlock(&n->lock);
	return is_left;
}

static void place_matches(struct naming *n, size_t turn, match_list *matches, bool is_damaged)
{
	pthread_mutex_lock(&n->lock);
	while (n->ended != turn)
		pthread_cond_wait(&n->turn_ended, &n->lock);
	n->is_damaged |= is_damaged;
	for (size_t i = 0; i < matches->count && !n->is_damaged; i++) {
		struct match *match = &matches->items[i];
		struct name *name = &n->names[match->function];

		if (name_has_text(name))
			continue;
		match->copy = arena_allocate(n->texts, match->text.len);
		name->text = bytes_of(match->copy, match->text.len);
	}
	n->ended++;
	pthread_cond_broadcast(&n->turn_ended);
	pthread_mutex_unlock(&n->lock);
}

static void name_functions(void *context)
{
	struct naming *n = context;
	struct input quiet = { .name = "", .report = &(struct report){ 0 } };
	struct name_chunks chunks = { 0 };
	match_list matches = { 0 };

	for (size_t turn; take_chunk(n, &chunks.cursor, &turn); matches.count = 0) {
		int status = name_chunks_next(&chunks, &quiet);

		if (status > 0)
			find_matches(n, &chunks, &matches);
		place_matches(n, turn, &matches, status < 0);
		for (size_t i = 0; i < matches.count; i++)
			if (matches.items[i].copy)
				memcpy(matches.items[i].copy, matches.items[i].text.data,
				       matches.items[i].text.len);
	}
	name_chunks_free(&chunks);
	free(matches.items);
}

static void report_damage(const struct raw_part *part, const struct input *in)
{
	struct name_chunks chunks = { .cursor = part->names };

	while (name_chunks_next(&chunks, in) > 0)
		continue;
	name_chunks_free(&chunks);
}

struct name *raw_read_names(const struct raw_part *part, const struct raw_function *functions,
			    struct bytes packed, struct arena *texts, unsigned threads,
			    const struct input *in)
{
	enum { BYTES_FOR_THREAD = 256 << 10 };
	struct naming n = { functions, part->function_count,
			    allocate(part->function_count, sizeof *n.names), texts,
			    .rest = cursor_over(packed) };

	index_functions(&n);
	pthread_mutex_init(&n.lock, NULL);
	pthread_cond_init(&n.turn_ended, NULL);
	run_on_threads((size_t)max_u64(1, min_u64(threads, packed.len / BYTES_FOR_THREAD)),
		       name_functions, &n);
	pthread_cond_destroy(&n.turn_ended);
	pthread_mutex_destroy(&n.lock);
	if (n.is_damaged)
		report_damage(part, in);
	for (uint32_t i = 0; i < n.count; i++) {
		struct name *name = &n.names[i];

		if (!name_has_text(name))
			*name = n.names[first_with_hash(&n, name->hash)];
		if (!name_has_text(name))
			report_at_offset(in, part->names.pos,
					 "the names lack that of function record %" PRIu32
					 ", whose MD5 is 0x%016" PRIx64,
					 i + 1, name->hash);
	}
	index_free(&n.by_hash);
	return n.names;
}
