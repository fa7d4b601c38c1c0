/*
 * Each distinct name once, under a small number. A name known only by its hash is the same
 * entry as the text with that hash, and gains the text when it turns up.
 */
#ifndef MODEL_NAME_TABLE_H
#define MODEL_NAME_TABLE_H

#include "base/index.h"
#include "model/name.h"

typedef uint32_t name_id;
#define NO_NAME UINT32_MAX

/* A zeroed table is empty. */
struct name_table {
	ARRAY(struct name) names; /* by id; every hash is computed */
	struct arena texts;
	struct index by_hash;
	struct index by_text; /* the names that came without a hash, to spare them MD5 again */
	bool borrows_texts;   /* set by its owner, who keeps the texts: they are not copied */
	bool has_late_texts;  /* some name was added as a hash before its text */
	name_id latest;       /* inputs tend to repeat a name, and the order of earlier ones */
	uint64_t era;         /* an owner that empties it between batches then changes this */
};

/* Valid until the table next grows; the text lasts as long as the table. */
static inline const struct name *name_at(const struct name_table *table, name_id id)
{
	return &table->names.items[id];
}

static inline size_t name_table_size(const struct name_table *table)
{
	return table->names.count;
}

/* The name's id; a new name is copied. */
name_id name_table_add(struct name_table *table, const struct name *name);

/* The same for several names, which are hashed together, and whose waits for memory overlap. */
enum { NAME_BATCH = 128 };
void name_table_add_batch(struct name_table *table, const struct name *names, size_t count,
			  name_id *ids);

/* The hashes of at most NAME_BATCH names. */
void hash_names(const struct name *names, size_t count, uint64_t *hashes);

/* The name's hash, from which name_table_resolve will give its text back. */
static inline uint64_t name_table_keep(struct name_table *table, const struct name *name)
{
	if (!name_has_text(name))
		return name->hash;
	name_id id = name_table_add(table, name);

	return name_at(table, id)->hash;
}

/* The same for at most NAME_BATCH names. */
void name_table_keep_batch(struct name_table *table, const struct name *names, size_t count,
			   uint64_t *hashes);

/* The name's id, or NO_NAME. */
name_id name_table_find(const struct name_table *table, const struct name *name);

/* The name with this hash, with its text if the table has it. */
static inline struct name name_table_resolve(const struct name_table *table, uint64_t hash)
{
	struct index_search search = index_search(&table->by_hash, hash);

	for (name_id id; table->names.count && index_next(&search, &id);)
		if (name_at(table, id)->hash == hash)
			return *name_at(table, id);
	return name_of_hash(hash);
}

/* Start fetching the entries that at most NAME_BATCH hashes resolve to, and perhaps their texts. */
void name_table_prefetch(const struct name_table *table, const uint64_t *hashes, size_t count,
			 bool with_texts);

/* Forget all names, keeping some memory for the next ones. */
void name_table_reset(struct name_table *table);
void name_table_free(struct name_table *table);

#endif
