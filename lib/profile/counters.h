/* The functions of a counter profile, added up. A zeroed store is empty. */
#ifndef PROFILE_COUNTERS_H
#define PROFILE_COUNTERS_H

#include "base/keyset.h"
#include "base/number.h"
#include "model/name_table.h"
#include "model/value.h"

/* A function's counters. Inputs that disagree on their number give rival shapes. */
struct counter_array {
	struct counter_array *longer; /* the next longer one */
	uint32_t length;
	struct func_traits traits;
	uint64_t counters[];
};

/* A bitmap, uniform counters or uniformity bits. Each length is kept apart. */
struct attachment {
	struct attachment *next; /* by type, then length */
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
	struct counter_array *arrays; /* null if only lines that belong to a func line were seen */
	struct extras *extras;        /* or null */
	name_id name;
	uint8_t bitmap_eras; /* of all the origins that were added */
};

struct counter_store {
	struct arena arena;
	ARRAY(struct func *) by_name;
	/* The functions that share their name with another. */
	ARRAY(struct func *) same_name;
	struct index same_name_index;
	struct keyset vtable_names; /* of name ids */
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

/* The line for an attachment of `func`. */
static inline struct record attachment_record(const struct record *func,
					      const struct attachment *attachment)
{
	struct record record = record_beside(func, attachment->type);

	if (attachment->type == RECORD_UNIFORM) {
		record.counters = attachment->data;
		record.counter_count = attachment->length;
	} else {
		record.bytes = attachment_bytes(attachment);
	}
	return record;
}

/* Start fetching the functions of these names, and their counters, which mostly follow them. */
static inline void counters_prefetch(const struct counter_store *store, const name_id *names,
				     size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct func *func = funcs_named(store, names[i]);

		if (func)
			bytes_prefetch(bytes_of(func, 2 * sizeof *func));
	}
}

static inline void counters_drop(struct counter_store *store, name_id name)
{
	if (funcs_named(store, name))
		store->by_name.items[name] = NULL;
}

/* These find or make what they return, which stays in place for the life of the store. */
struct func *counters_func(struct counter_store *store, name_id name, uint64_t hash);

/* Merges the traits in. Returns null if the shape has better counts than these traits promise. */
struct counter_array *counters_array(struct counter_store *store, struct func *func,
				     const struct func_traits *traits, size_t length);

static inline void add_counters(uint64_t *sums, const uint64_t *counters, size_t length)
{
	for (size_t i = 0; i < length; i++)
		sums[i] = min_u64(saturating_add(sums[i], counters[i]), COUNTER_MAX);
}

void counters_add_value(struct counter_store *store, struct func *func, const struct value *value);

/* Add a bitmap, uniform or unibits record to `func`, whatever its own name and hash say. */
void counters_attach(struct counter_store *store, struct func *func, const struct record *record);

/* Add a func record, one that belongs to it, or a vtname. */
void counters_add(struct counter_store *store, struct name_table *names,
		  const struct record *record);

/* The same, faster, for at most LONGEST_RUN func and value records whose names all have texts. */
void counters_add_run(struct counter_store *store, struct name_table *names,
		      const struct record *records, size_t count);

/* Add a function of another store. */
void counters_add_func(struct counter_store *store, name_id name, const struct func *other);

/* Add all functions of one name to those of another, before the store is finished. */
void counters_move(struct counter_store *store, name_id from, name_id to);

/* Combine and order everything. Returns the bitmap eras of the functions that have bitmaps. */
unsigned counters_finish(struct counter_store *store);

/* Does a finished store have records under this name? */
bool counters_have(const struct counter_store *store, name_id name);

/* Start fetching all that walks of these names will need. */
void counters_prefetch_walks(const struct counter_store *store, const struct name_table *names,
			     const name_id *ids, size_t count);

/* Give the records of one name to `sink`. */
int counters_walk(const struct counter_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report);

/* Forget all, keeping some memory for what comes next. */
void counters_reset(struct counter_store *store);
void counters_free(struct counter_store *store);

#endif
