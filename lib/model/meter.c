#include "model/meter.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/threads.h"
#include "model/counter_batch.h"
#include "model/sample_batch.h"

enum { FREE_COST = 64 << 20, MOST_GROWTH = 1024 };

/* In bytes: the numbers of a record or frame, a value site, and a copy of a heap frame. */
enum { RECORD_COST = 16, FRAME_COST = 4, SITE_COST = 16, COPY_COST = 16 };
enum { LONG_GROUP = 256 };

uint64_t meter_allowance(uint64_t size)
{
	return saturating_add(FREE_COST, saturating_multiply(size, MOST_GROWTH));
}

void meter_follow(struct meter *m, const struct meter *earlier)
{
	m->size += earlier->size;
	m->cost += earlier->cost;
	m->hashes += earlier->hashes;
	m->function = earlier->function;
	m->last_site = earlier->last_site;
	m->await_earlier = NULL;
}

static int check(struct meter *m, struct report *report)
{
	if (m->await_earlier && m->cost / MOST_GROWTH >= m->size)
		m->await_earlier(m);
	if (m->cost <= meter_allowance(m->size))
		return 0;
	report_failure(report, m->failure,
		       "%s: repeated names, deep stacks or declared sites would take more than "
		       "%" PRIu64 " MiB to write out; see LIMITS in profpipe(7)",
		       m->subject, meter_allowance(m->size) >> 20);
	return -1;
}

static void charge_text(struct meter *m, uint64_t bytes)
{
	m->cost += bytes;
	m->size += m->is_spelled ? bytes : 0;
}

/* For `uses` spellings of the name. */
static uint64_t name_cost(struct meter *m, const struct name *name, uint64_t uses)
{
	if (name_has_text(name))
		return uses * name->text.len;
	m->hashes += uses;
	return uses * sizeof name->hash;
}

static void charge_declared_sites(struct meter *m, const struct func_traits *traits)
{
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		m->cost += (uint64_t)traits->sites[kind] * SITE_COST;
}

/* A value declares the sites before its own. */
static void charge_site(struct meter *m, const struct name *name, uint64_t hash, uint32_t site)
{
	enum { HIGH_SITE = 256 };

	if (site < HIGH_SITE)
		return;
	if (m->await_earlier)
		m->await_earlier(m);
	uint64_t function = hash_pair(hash_bytes(name->text) + name->hash, hash);

	if (function != m->function)
		m->last_site = 0;
	m->function = function;
	m->cost += site > m->last_site ? (uint64_t)(site - m->last_site) * SITE_COST : 0;
	m->last_site = site;
}

/*
 * LLVM's files have a stack under each function of its innermost inlined group, and each group
 * under each of its own. Stacks share their outer groups, so only outlandish ones are counted.
 */
static uint64_t copied_frames(const struct record *record)
{
	uint64_t copies = 0;
	uint64_t group = 0;

	for (size_t i = 0; i < record->frame_count; i++) {
		group = record->frames[i].inlined ? group + 1 : 1;
		copies += group > LONG_GROUP ? 2 * group : 0;
	}
	return copies + group * record->frame_count;
}

uint64_t hashed_stack_cost(size_t callees, size_t depth, size_t group)
{
	return depth < LONG_GROUP
		       ? RECORD_COST + (1 + (uint64_t)callees + depth) * sizeof(uint64_t) +
				 depth * (FRAME_COST + COPY_COST * group)
		       : 0;
}

static int meter_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct meter *m = (struct meter *)sink;
	uint64_t text = RECORD_COST + name_cost(m, &record->name, 1);

	for (size_t i = 0; i < record->name_count; i++)
		text += name_cost(m, &record->names[i], 1);
	for (size_t i = 0; i < record->frame_count; i++)
		text += FRAME_COST + name_cost(m, &record->frames[i].name, 1);
	charge_text(m, text);
	if (record->type == RECORD_FUNC)
		charge_declared_sites(m, &record->traits);
	else if (record_kinds[record->type].family == FAMILY_COUNTERS)
		charge_site(m, &record->name, record->hash, record->site);
	else if (record_kinds[record->type].family == FAMILY_HEAP)
		m->cost += COPY_COST * copied_frames(record);
	return check(m, report) < 0 ? -1 : sink_put(m->next, record, report);
}

static void charge_values(struct meter *m, const struct counter_batch *batch,
			  const struct func_counts *func)
{
	for (const struct value *v = func->values; v < func->values + func->value_count; v++) {
		struct name target = v->kind != VALUE_MEMOP && v->key && batch->name_target
					     ? batch->name_target(batch->context, v)
					     : name_of_hash(v->key);

		charge_text(m, RECORD_COST + name_cost(m, &target, 1));
		charge_site(m, &func->name, func->hash, v->site);
	}
}

static int meter_counters(struct sink *sink, const struct counter_batch *batch,
			  struct report *report)
{
	struct meter *m = (struct meter *)sink;

	for (const struct func_counts *f = batch->funcs; f < batch->funcs + batch->count; f++) {
		/* A function with a slot was charged when it was declared, without counters. */
		if (f->slot && f->counters) {
			m->hashes += 2 * f->value_count;
			continue;
		}
		charge_text(m, RECORD_COST + name_cost(m, &f->name, 1 + f->value_count));
		if (f->counter_count)
			charge_declared_sites(m, &f->traits);
		if (f->value_count)
			charge_values(m, batch, f);
	}
	return check(m, report) < 0 ? -1 : sink_put_counters(m->next, batch, report);
}

/* Of the lines that a node was read from, each of which has `shared` before the node's frame. */
static uint64_t lines_cost(const struct name_table *names, const struct sample_entry *node,
			   uint64_t shared)
{
	shared += FRAME_COST + name_at(names, node->name)->text.len;
	uint64_t cost = details_of(node)->traits.layout ? shared : 0;

	EACH_ENTRY (e, children_of(node)) {
		if (e->kind == ENTRY_NODE)
			cost += lines_cost(names, e, shared);
		else
			cost += shared +
				(e->kind == ENTRY_LINE ? 0 : name_at(names, e->name)->text.len);
	}
	return cost;
}

/* A batch of lines is one tree, without callers or hashes. It costs what its records would. */
static int meter_sample_lines(struct sink *sink, const struct sample_batch *batch,
			      struct report *report)
{
	struct meter *m = (struct meter *)sink;

	charge_text(m, lines_cost(batch->names, batch->trees.first,
				  RECORD_COST + name_at(batch->names, batch->key.name)->text.len));
	return check(m, report) < 0 ? -1 : m->next->put_samples(m->next, batch, report);
}

static inline void price_name(struct meter_charge *charge, const struct name *name, uint64_t uses)
{
	uint64_t hashes = name_has_text(name) ? 0 : uses;

	charge->cost += uses * (FRAME_COST + name->text.len) + hashes * sizeof name->hash;
	charge->hashes += hashes;
}

/* A name is spelled for its own entry and for each below it. */
void price_samples(struct meter_charge *charge, const struct sample_batch *batch)
{
	uint64_t count = (uint64_t)(batch->trees.end - batch->trees.first);
	struct meter_charge sum = { charge->cost + count * RECORD_COST, charge->hashes };

	for (size_t i = 0; i < batch->key.depth; i++)
		price_name(&sum, name_at(batch->names, batch->key.callers[i].name), count);
	for (const struct sample_entry *e = batch->trees.first; e < batch->trees.end;
	     e = next_entry(e)) {
		uint32_t named = -(uint32_t)(e->kind != ENTRY_LINE); /* a mask spares a branch */

		price_name(&sum, name_at(batch->names, e->name & named), e->size & named);
	}
	*charge = sum;
}

bool meter_admits(struct meter *m, struct meter_charge charge)
{
	if (m->cost + charge.cost > meter_allowance(m->size))
		return false;
	charge_text(m, charge.cost);
	m->hashes += charge.hashes;
	return true;
}

static int meter_samples(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	struct meter *m = (struct meter *)sink;
	struct meter_charge charge = { 0 };

	price_samples(&charge, batch);
	charge_text(m, charge.cost);
	m->hashes += charge.hashes;
	return check(m, report) < 0 ? -1 : m->next->put_samples(m->next, batch, report);
}

struct measuring {
	const struct pieces *pieces;
	struct meter *meter;
	pthread_mutex_t lock; /* of the meter */
};

/* A copy of the meter goes on from the cost so far, so it stops as soon as that is too high. */
static void measure_piece(size_t piece, void *context)
{
	struct measuring *all = context;
	struct sink nowhere = null_sink();
	struct report quiet = { 0 };

	pthread_mutex_lock(&all->lock);
	const struct meter before = *all->meter;

	pthread_mutex_unlock(&all->lock);
	struct meter after = before;

	after.next = &nowhere;
	all->pieces->give(all->pieces->context, piece, &after.sink, &quiet);
	pthread_mutex_lock(&all->lock);
	all->meter->cost += after.cost - before.cost;
	all->meter->size += after.size - before.size;
	all->meter->hashes += after.hashes - before.hashes;
	pthread_mutex_unlock(&all->lock);
}

/* Threads will take the pieces, so they are measured beforehand. */
static int meter_pieces(struct sink *sink, const struct pieces *pieces, struct report *report)
{
	struct meter *m = (struct meter *)sink;
	struct measuring all = { .pieces = pieces, .meter = m };

	pthread_mutex_init(&all.lock, NULL);
	m->cost += pieces->cost;
	if (!pieces->cost)
		share_out(pieces->count, sink->threads, measure_piece, &all);
	pthread_mutex_destroy(&all.lock);
	return check(m, report) < 0 ? -1 : m->next->put_pieces(m->next, pieces, report);
}

struct meter meter(struct sink *next, const char *subject, uint64_t size)
{
	struct meter m = { *next,       next, subject, FAILURE_FATAL, .is_spelled = size == 0,
			   .size = size };

	m.sink.put = meter_record;
	/* A whole batch is refused before any of it is printed; lines must not wait for one. */
	m.sink.put_counters = next->put_counters || !m.is_spelled ? meter_counters : NULL;
	if (next->put_samples)
		m.sink.put_samples = m.is_spelled ? meter_sample_lines : meter_samples;
	m.sink.put_pieces = next->put_pieces ? meter_pieces : NULL;
	m.sink.put_sample_group = NULL;
	return m;
}
