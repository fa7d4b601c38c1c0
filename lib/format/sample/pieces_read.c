/*
 * The table of offsets tells where pieces may start, but it may be wrong. So a piece is decoded
 * aside, and counts only when all before it have ended exactly where the next began.
 */
#include "format/sample/pieces_read.h"

#include <pthread.h>

#include "base/threads.h"
#include "model/meter.h"

/* Decoded, that is some 100 kB, which stay in the cache. */
enum { PIECE_SIZE = 16 << 10 };

struct job {
	const struct binary_reader *reader;
	struct cursor section;
	ARRAY(size_t) starts; /* of the pieces, and then their end */
	atomic_size_t started;
	size_t end; /* how many are to be started */

	pthread_mutex_t lock;
	pthread_cond_t turn;
	size_t accepted;
	bool has_stopped;
	uint64_t digest;
};

/* A piece starts at the first function of each stretch of PIECE_SIZE bytes that has any. */
static void find_starts(struct job *job)
{
	size_t size = cursor_left(&job->section);
	size_t stretches = size / PIECE_SIZE + 1;
	size_t *firsts = allocate_zeroed(stretches, sizeof *firsts);

	for (struct cursor c = job->reader->offsets; cursor_left(&c) && !c.missing;) {
		cursor_uleb(&c, "");
		size_t offset = (size_t)min_u64(cursor_uleb(&c, ""), size);
		size_t *first = &firsts[offset / PIECE_SIZE];

		*first = *first && *first < offset ? *first : offset;
	}
	ARRAY_PUSH(job->starts, job->section.pos);
	for (size_t i = 1; i < stretches; i++)
		if (firsts[i] && firsts[i] < size)
			ARRAY_PUSH(job->starts, job->section.pos + firsts[i]);
	ARRAY_PUSH(job->starts, job->section.end);
	free(firsts);
}

struct piece {
	struct sample_group group;
	struct meter_charge charge;
	uint64_t digest;
};

static bool decode(const struct job *job, struct binary_reader *r, struct piece *piece)
{
	struct cursor c = job->section;

	c.pos = job->starts.items[r->piece - 1];
	c.end = job->starts.items[r->piece];
	r->entries.count = piece->group.keys.count = 0;
	piece->charge = (struct meter_charge){ 0 };
	piece->digest = 0;
	/* With most of the offsets missing, a piece could take far more memory than a function. */
	for (size_t key, limit = c.pos + (size_t)2 * PIECE_SIZE; cursor_left(&c);) {
		size_t start = c.pos;

		if (start >= limit || read_sample_tree(r, &c, &key) < 0)
			return false;
		ARRAY_PUSH(piece->group.keys, key_at(r, key));
		piece->digest += offset_digest(key, start - job->section.pos);
		price_samples(&piece->charge,
			      &(struct sample_batch){ &r->table, key_at(r, key),
						      whole_tree(r->entries.items + r->root), 0 });
	}
	piece->group.trees = r->entries;
	return true;
}

/* Wait for the verdicts on the earlier pieces. `piece` is null if it could not be decoded. */
static bool is_accepted(struct job *job, size_t earlier, const struct piece *piece)
{
	pthread_mutex_lock(&job->lock);
	while (job->accepted < earlier && !job->has_stopped)
		pthread_cond_wait(&job->turn, &job->lock);
	bool accepts = !job->has_stopped && piece &&
		       meter_admits(job->reader->reading->meter, piece->charge);

	job->has_stopped = !accepts;
	job->accepted += accepts;
	job->digest += accepts ? piece->digest : 0;
	pthread_cond_broadcast(&job->turn);
	pthread_mutex_unlock(&job->lock);
	return accepts;
}

static void read_pieces(void *context);

/* Inputs seldom end together, so the threads of those that have ended help with the rest. */
static void borrow_threads(struct job *job)
{
	atomic_uint *idle = job->reader->reading->idle_threads;
	unsigned count = idle && *idle && job->started < job->end ? atomic_exchange(idle, 0) : 0;

	if (count) {
		run_on_threads((size_t)count + 1, read_pieces, job);
		*idle += count;
	}
}

static void read_pieces(void *context)
{
	struct job *job = context;
	struct binary_reader r = *job->reader;
	struct input quiet = *r.in;
	struct sink *sink = r.reading->meter->next;
	struct piece piece = { .group.names = &job->reader->table };

	input_join(r.in);
	quiet.report = &(struct report){ 0 };
	r.in = &quiet;
	r.entries = (entry_list){ 0 };
	memset(&r.inlined_at, 0, sizeof r.inlined_at);
	while ((r.piece = ++job->started) <= job->end &&
	       is_accepted(job, r.piece - 1, decode(job, &r, &piece) ? &piece : NULL)) {
		sink->put_sample_group(sink, &piece.group, job->reader->in->report);
		borrow_threads(job);
	}
	free(r.entries.items);
	free(r.inlined_at.items);
	free(piece.group.keys.items);
	tree_scratch_free(&piece.group.scratch);
}

static void hash_range(struct item_range range, void *context)
{
	const struct binary_reader *r = context;
	uint64_t hashes[NAME_BATCH];

	input_join(r->in);
	for (size_t first = range.first; first < range.end; first += NAME_BATCH) {
		struct name *names = r->table.names.items + first;
		size_t count = (size_t)min_u64(NAME_BATCH, range.end - first);

		hash_names(names, count, hashes);
		for (size_t i = 0; i < count; i++)
			names[i].hash = hashes[i];
	}
}

/* The accepted pieces keep the metadata that they took, and the others give it back. */
static void release_metadata(struct binary_reader *r, size_t accepted)
{
	for (size_t key = 0; r->metadata_at && key < key_count(r); key++) {
		size_t taker = r->metadata_taker[key];

		if (taker > TAKEN)
			atomic_store_explicit(&r->metadata_taker[key],
					      taker - TAKEN <= accepted ? TAKEN : UNTAKEN,
					      memory_order_relaxed);
	}
}

uint64_t read_function_pieces(struct binary_reader *r, struct cursor *c)
{
	const struct meter *meter = r->reading->meter;
	unsigned threads = r->reading->own_threads;
	struct job job = { r, *c, .digest = 0 };

	/* Many small sections must not each cost a pass over the names. */
	if (!meter || !meter->next->put_sample_group || cursor_left(c) <= PIECE_SIZE ||
	    cursor_left(c) < key_count(r))
		return 0;
	find_starts(&job);
	if (threads > 1)
		share_ranges(r->name_count, threads, hash_range, r);
	pthread_mutex_init(&job.lock, NULL);
	pthread_cond_init(&job.turn, NULL);
	job.end = 1; /* alone, since it brings the sink the names */
	read_pieces(&job);
	job.started = 1;
	job.end = job.has_stopped ? 1 : job.starts.count - 1;
	run_on_threads((size_t)min_u64(threads, job.end - 1), read_pieces, &job);
	pthread_cond_destroy(&job.turn);
	pthread_mutex_destroy(&job.lock);

	c->pos = job.starts.items[job.accepted];
	release_metadata(r, job.accepted);
	free(job.starts.items);
	return job.digest;
}
