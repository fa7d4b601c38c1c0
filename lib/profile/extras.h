/* Adding up what a function has besides counters: values, bitmaps and uniformity. */
#ifndef PROFILE_EXTRAS_H
#define PROFILE_EXTRAS_H

#include "profile/counter_store.h"

/* Each is made if the function lacks it. */
struct extras *extras_of(struct counter_pool *pool, struct func *func);
struct attachment *attachment_of(struct counter_pool *pool, struct func *func,
				 enum record_type type, size_t length);

void extras_add_value(struct counter_pool *pool, struct extras *extras, const struct value *value);

/* Bitmaps are joined with OR, and uniformity bits with AND. */
void extras_add_bits(struct counter_pool *pool, struct func *func, enum record_type type,
		     struct bytes given);

/* Replace the hash of each known target. Equal targets add up. */
void extras_change_targets(struct counter_pool *pool, struct extras *extras,
			   uint64_t (*change)(void *context, uint64_t hash), void *context);

/* Add up equal values, and sort them. Returns whether a sum overflowed. */
bool extras_finish(struct extras *extras);

/* Call it before the arena is reset or freed. */
void extras_free_grown(struct counter_pool *pool);

/* Forget the counts, keeping the memory. */
void extras_clear(struct extras *extras);

#endif
