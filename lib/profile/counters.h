/* Adding functions up in a store of counters. */
#ifndef PROFILE_COUNTERS_H
#define PROFILE_COUNTERS_H

#include "model/counter_batch.h"
#include "profile/counter_store.h"

/* Find or make the functions of a batch whose slots are zeroed. No counts are read or changed. */
void counters_fill_slots(struct counter_store *store, struct counter_pool *pool,
			 struct name_table *names, const struct counter_batch *batch);

/*
 * Either all of the batch's functions have filled slots, or none has a slot. With slots and no
 * name_target, only those, their functions and the pool change, unless the store has been cleared.
 */
void counters_add_batch(struct counter_store *store, struct counter_pool *pool,
			struct name_table *names, const struct counter_batch *batch);

/* Take over the memory of another pool than the store's own, and what it noticed. */
void counters_take_pool(struct counter_store *store, struct counter_pool *pool);

/*
 * Make the functions of a name in another store those of `name`, without copying them; their memory
 * must be given too. Returns false, and does nothing, if `name` has functions already.
 */
bool counters_adopt(struct counter_store *store, name_id name, struct func *funcs);

/* Part of the family's row, as profile/families.h describes it. Only vtnames come as records. */
void counters_add(struct counter_store *store, struct name_table *names,
		  const struct record *record);
bool counters_finish(struct counter_store *store);
void counters_free(struct counter_store *store);

/* Replace the hash of each known target, before the store is finished. Equal targets add up. */
void counters_change_targets(struct counter_store *store,
			     uint64_t (*change)(void *context, uint64_t hash), void *context);

/* Set all counts to zero. The functions stay, their slots remain valid, and no other may be added. */
void counters_clear(struct counter_store *store);

/* Forget all, keeping some memory for what comes next. */
void counters_reset(struct counter_store *store);

#endif
