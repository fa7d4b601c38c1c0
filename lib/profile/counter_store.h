/* The functions of a counter profile, added up. A zeroed store is empty. */
#ifndef PROFILE_COUNTER_STORE_H
#define PROFILE_COUNTER_STORE_H

#include "base/keyset.h"
#include "base/number.h"
#include "model/name_table.h"
#include "model/value.h"

/* A function's counters. Inputs that disagree on their number give one array each. */
struct counter_array {
	struct counter_array *longer;
	uint32_t length;
	struct func_traits traits;
	uint64_t counters[];
};

/* A bitmap, uniform counters or uniformity bits. Each length is kept apart. */
struct attachment {
	struct attachment *next; /* bitmaps, uniform counters, uniformity bits; each by length */
	enum record_type type;
	size_t length;
	uint64_t data[]; /* `length` counters or bytes */
};

/* What most functions lack. */
struct extras {
	struct value *values; /* may repeat a key until the store is finished */
	size_t value_count, capacity;
	struct attachment *attachments;
};

struct func {
	uint64_t hash;
	struct func *next;            /* of the same name; by hash once the store is finished */
	struct counter_array *arrays; /* the shortest first; null if no func record was added */
	struct extras *extras;        /* or null */
	name_id name;
	uint8_t bitmap_eras; /* of all the versions that were added */
	bool is_touched;
};

/* The memory that adding takes, and what it notices. Threads that add at once each have their own. */
struct counter_pool {
	struct arena arena;
	ARRAY(struct extras *) grown; /* their values have outgrown the arena, and need freeing */
	bool overflowed, has_bitmaps;
};

struct counter_store {
	struct counter_pool pool;
	ARRAY(struct func *) by_name;
	ARRAY(struct func *) same_name; /* the functions that share their name with another */
	struct index same_name_index;
	struct keyset vtable_names; /* of name ids */
	unsigned threads;           /* that finishing may use; 0 means one */
	/*
	 * A store that is cleared and refilled keeps its functions, and a number that no other has.
	 * Then only those that were touched since the clearing can have counts.
	 */
	size_t serial; /* 0 until the first clearing */
	ARRAY(struct func *) touched;
};

/* The first function of a name, or null. */
static inline const struct func *funcs_named(const struct counter_store *store, size_t name)
{
	return name < store->by_name.count ? store->by_name.items[name] : NULL;
}

static inline struct bytes attachment_bytes(const struct attachment *attachment)
{
	return bytes_of(attachment->data, attachment->length);
}

/* Start to load the functions of these names. NO_NAME may be among them. */
void counters_prefetch(const struct counter_store *store, const name_id *ids, size_t count);

/* After that, start to load the names of their targets. */
void counters_prefetch_targets(const struct counter_store *store, const struct name_table *names,
			       const name_id *ids, size_t count);

/* Like counters_prefetch, for a loop that is at `name` and takes the names before `end` in order. */
void counters_prefetch_ahead(const struct counter_store *store, size_t name, size_t end);

#endif
