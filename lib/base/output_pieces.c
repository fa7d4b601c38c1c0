#include "base/output_pieces.h"

#include <pthread.h>

#include "base/number.h"
#include "base/threads.h"

/* Makers may run this far ahead of the writing. */
enum { PIECES_PER_THREAD = 3 };

struct piece {
	struct buffer buffer;
	bool ready;
};

struct assembly {
	struct output *out;
	void (*put_piece)(struct buffer *, size_t, const void *);
	const void *context;
	struct piece *ring;
	size_t ring_size;

	pthread_mutex_t lock;
	pthread_cond_t progress;
	size_t count, started, written;
	bool writing;
};

static void write_next(struct assembly *a, struct piece *piece)
{
	a->writing = true;
	pthread_mutex_unlock(&a->lock);
	output_write(a->out, buffer_bytes(&piece->buffer));
	pthread_mutex_lock(&a->lock);
	a->writing = piece->ready = false;
	a->written++;
	if (a->out->error)
		a->count = a->started;
	pthread_cond_broadcast(&a->progress);
}

static void make_next(struct assembly *a)
{
	size_t number = a->started++;
	struct piece *piece = &a->ring[number % a->ring_size];
	struct buffer own = { piece->buffer.data, 0, piece->buffer.capacity };

	pthread_mutex_unlock(&a->lock);
	a->put_piece(&own, number, a->context);
	pthread_mutex_lock(&a->lock);
	*piece = (struct piece){ own, true };
}

static void assemble(void *context)
{
	struct assembly *a = context;

	pthread_mutex_lock(&a->lock);
	while (a->written < a->count) {
		struct piece *next = &a->ring[a->written % a->ring_size];

		if (next->ready && !a->writing)
			write_next(a, next);
		else if (a->started < a->count && a->started - a->written < a->ring_size)
			make_next(a);
		else
			pthread_cond_wait(&a->progress, &a->lock);
	}
	pthread_mutex_unlock(&a->lock);
}

void output_pieces(struct output *out, size_t count, unsigned threads,
		   void (*put_piece)(struct buffer *, size_t piece, const void *context),
		   const void *context)
{
	if (threads < 2 || count < 4 || out->fd < 0) {
		for (size_t piece = 0; piece < count && !out->error; piece++) {
			put_piece(&out->buffer, piece, context);
			output_drain(out);
		}
		return;
	}
	struct assembly a = { out, put_piece, context,
			      .ring_size = (size_t)threads * PIECES_PER_THREAD, .count = count };

	a.ring = allocate_zeroed(a.ring_size, sizeof *a.ring);
	pthread_mutex_init(&a.lock, NULL);
	pthread_cond_init(&a.progress, NULL);
	output_flush(out);
	run_on_threads((size_t)min_u64(threads, count), assemble, &a);
	pthread_cond_destroy(&a.progress);
	pthread_mutex_destroy(&a.lock);
	for (size_t i = 0; i < a.ring_size; i++)
		buffer_free(&a.ring[i].buffer);
	free(a.ring);
}
