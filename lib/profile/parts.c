#include "profile/parts.h"

#include "base/threads.h"
#include "profile/adder.h"
#include "profile/families.h"
#include "profile/versions.h"

/* The profile is locked. Lists the names of the part whose functions it could not take. */
static size_t move_part(struct profile *profile, struct profile *part, name_id *left)
{
	size_t names = name_table_size(&part->names);
	size_t left_count = 0;
	name_id ids[NAME_BATCH];

	profile->names.borrows_texts = true;
	for (name_id first = 0; first < names; first += NAME_BATCH) {
		size_t count = (size_t)min_u64(NAME_BATCH, names - first);

		name_table_add_batch(&profile->names, name_at(&part->names, first), count, ids);
		for (name_id i = 0; i < count; i++)
			if (!counters_adopt(&profile->counters, ids[i],
					    part->counters.by_name.items[first + i]))
				left[left_count++] = first + i;
	}
	profile->names.borrows_texts = false;
	profile->families |= part->families;
	arena_give(&part->names.texts, &profile->names.texts);
	counters_take_pool(&profile->counters, &part->counters.pool);
	return left_count;
}

void profile_add_part(struct profile *profile, struct profile *part, bool moves)
{
	struct sink *adder = adder_open(profile, 1);
	unsigned eras = bitmap_eras_of(&part->counters);
	size_t count = name_table_size(&part->names);
	name_id *copied = allocate(count, sizeof *copied);

	assert(!part->open_adders && !(part->families & ~(1U << FAMILY_COUNTERS)));
	assert(part->counters.by_name.count == count);
	for (name_id id = 0; !moves && id < count; id++)
		copied[id] = id;
	lock_eagerly(&profile->locks->whole);
	if (moves)
		count = move_part(profile, part, copied);
	kinds_add(&profile->kinds, &part->kinds);
	profile->kinds.bitmap_eras |= eras;
	profile->overflowed |= part->overflowed || part->counters.pool.overflowed;
	pthread_mutex_unlock(&profile->locks->whole);
	counters_walk_some(&part->counters, &part->names, copied, count, adder, NULL);
	adder_close(adder);
	free(copied);
	profile_reset(part);
}

void profile_expect_names(struct profile *profile, size_t count)
{
	index_reserve(&profile->names.by_hash, count);
	ARRAY_RESERVE(profile->names.names, count);
	ARRAY_RESERVE(profile->counters.by_name, count);
}
