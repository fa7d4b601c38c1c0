/*
 * A file can name a thing once and refer to it often, so what it stands for may dwarf it. A meter
 * is a sink that estimates the bytes that its records take when they are spelled out, and stops
 * when these are out of all proportion to the input. LIMITS in profpipe(7) has the rule.
 */
#ifndef MODEL_METER_H
#define MODEL_METER_H

#include "model/record.h"

struct meter {
	struct sink sink;
	struct sink *next;
	const char *subject;  /* starts the message */
	enum failure failure; /* what passing the limit counts as */
	bool is_spelled;      /* the input is lines, so `size` grows with each record */
	uint64_t size;        /* of the input */
	uint64_t cost;
	uint64_t hashes;    /* how often a name was given by hash; a sum may know its text */
	uint64_t function;  /* a digest of the latest that had a value at a high site */
	uint32_t last_site; /* and that site */
	/* If set, the meter has a block of lines. Once those before matter, this does meter_follow. */
	void (*await_earlier)(struct meter *m);
};

/* Passes everything on to `next`. For lines, whose size shows only as they come, `size` is 0. */
struct meter meter(struct sink *next, const char *subject, uint64_t size);

/* Go on as if `m` had also been given, first, all that `earlier` was. */
void meter_follow(struct meter *m, const struct meter *earlier);

/*
 * The cost of a heap record that has only hashes for names, with `group` frames in its innermost
 * inlined group; or 0 if it is so deep that the other groups could matter.
 */
uint64_t hashed_stack_cost(size_t callees, size_t depth, size_t group);

struct meter_charge {
	uint64_t cost, hashes;
};

/* Add what a batch would cost to *charge. */
void price_samples(struct meter_charge *charge, const struct sample_batch *batch);

/* For what goes straight to m->next. Returns false, and charges nothing, if it passes the limit. */
bool meter_admits(struct meter *m, struct meter_charge charge);

/* The greatest cost that an input of this size may have. */
uint64_t meter_allowance(uint64_t size);

#endif
