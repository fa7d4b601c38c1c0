/*
 * Threads take blocks of lines, and each adds them through an adder of its own, since a sum ignores
 * order. All that does depend on order waits for the block's turn, which comes when every earlier
 * block is done: messages, build ids, and the totals of the meter.
 */
#include "driver/line_threads.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/threads.h"
#include "lines/blocks.h"
#include "lines/parse.h"
#include "profile/adder.h"

struct sharing {
	struct sink *adder; /* the caller's */

	pthread_mutex_t reading;
	struct input *in;
	size_t taken; /* how many blocks */

	pthread_mutex_t lock;
	pthread_cond_t next_turn;
	size_t turn;
	atomic_bool failed;

	/* These belong to the block whose turn it is. */
	struct meter *totals;
	struct sink *ids;
	struct report *report;
	bool has_warned;
};

struct block {
	struct meter meter;
	struct sharing *all;
	size_t number;
};

struct id_relay {
	struct sink sink;
	struct block *block;
};

static void await_turn(struct meter *meter)
{
	struct block *block = (struct block *)meter;
	struct sharing *all = block->all;

	if (!meter->await_earlier)
		return;
	pthread_mutex_lock(&all->lock);
	while (all->turn != block->number)
		pthread_cond_wait(&all->next_turn, &all->lock);
	pthread_mutex_unlock(&all->lock);
	meter_follow(meter, all->totals);
}

/* The parser has one warning, which an input gets once. */
static void warn_in_turn(void *context, const struct warning *warning)
{
	struct block *block = context;
	struct sharing *all = block->all;

	await_turn(&block->meter);
	if (!all->failed && !all->has_warned && all->report->warn)
		all->report->warn(all->report->context, warning);
	all->has_warned = true;
}

static int put_id_in_turn(struct sink *sink, const struct record *record, struct report *report)
{
	struct block *block = ((struct id_relay *)sink)->block;

	await_turn(&block->meter);
	return block->all->failed ? 0 : sink_put(block->all->ids, record, report);
}

static void add_block(struct sharing *all, size_t number, struct input *lines, struct sink *adder)
{
	struct block block = { meter(adder, lines->name, 0), all, number };
	struct report report = { .input = lines, .warn = warn_in_turn, .context = &block };
	struct id_relay ids = { { .put = put_id_in_turn }, &block };

	block.meter.failure = FAILURE_DAMAGE;
	block.meter.await_earlier = await_turn;
	lines->report = &report;
	lines_read(lines, &block.meter.sink, all->ids ? &ids.sink : NULL);
	await_turn(&block.meter);
	if (report.failure && !all->failed) {
		report_failure(all->report, report.failure, "%s", report.message);
		all->failed = true;
	}
	*all->totals = block.meter;
	pthread_mutex_lock(&all->lock);
	all->turn++;
	pthread_mutex_unlock(&all->lock);
	pthread_cond_broadcast(&all->next_turn);
}

/* Returns the size of the block, or 0 if there is none. */
static size_t add_next_block(struct sharing *all, bool waits, struct buffer *store,
			     struct sink *adder)
{
	struct input lines;

	pthread_mutex_lock(&all->reading);
	bool has_more = !all->failed && take_line_block(all->in, waits, store, &lines);
	size_t number = all->taken;

	all->taken += has_more;
	pthread_mutex_unlock(&all->reading);
	if (!has_more)
		return 0;
	add_block(all, number, &lines, adder);
	return lines.buffer.len;
}

static void add_blocks(void *context)
{
	struct sharing *all = context;
	struct sink *adder = adder_open_another(all->adder);
	struct buffer store = { 0 };

	while (add_next_block(all, true, &store, adder))
		continue;
	adder_close(adder);
	buffer_free(&store);
}

/* A small input is not worth threads. Returns whether there may be more. */
static bool add_first_blocks(struct sharing *all)
{
	enum { SMALL_INPUT = 1 << 20 };
	struct buffer store = { 0 };
	size_t size = 1;

	for (size_t total = 0; size && total < SMALL_INPUT; total += size)
		size = add_next_block(all, false, &store, all->adder);
	buffer_free(&store);
	return size != 0;
}

int add_lines_on_threads(const struct reading *reading, struct meter *totals)
{
	struct input *in = reading->in;
	struct sharing all = { reading->sink, .in = in, .totals = totals, .ids = reading->ids,
			       .report = in->report };
	struct report reading_failure = { 0 }; /* comes after any in the lines read before it */

	pthread_mutex_init(&all.reading, NULL);
	pthread_mutex_init(&all.lock, NULL);
	pthread_cond_init(&all.next_turn, NULL);
	in->report = &reading_failure;
	if (add_first_blocks(&all) && adder_suits_threads(all.adder))
		run_on_threads(reading->own_threads, add_blocks, &all);
	if (!all.failed && reading_failure.failure)
		report_failure(all.report, reading_failure.failure, "%s", reading_failure.message);
	else if (!all.failed)
		add_block(&all, all.taken, in, all.adder);
	in->report = all.report;
	pthread_cond_destroy(&all.next_turn);
	pthread_mutex_destroy(&all.lock);
	pthread_mutex_destroy(&all.reading);
	return input_status(in);
}
