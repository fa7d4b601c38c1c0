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

/* The greatest cost that an input of this size may have. */
uint64_t meter_allowance(uint64_t size);

#endif
