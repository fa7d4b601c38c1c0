#include "model/name_table.h"

#include <assert.h>

static name_id find_hashed(const struct name_table *table, const struct name *name, uint64_t hash)
{
	struct index_search search = index_search(&table->by_hash, hash);

	for (name_id id; index_next(&search, &id);) {
		const struct name *entry = name_at(table, id);

		if (entry->hash == hash && (!name_has_text(entry) || !name_has_text(name) ||
					    bytes_equal(entry->text, name->text)))
			return id;
	}
	return NO_NAME;
}

static name_id add_hashed(struct name_table *table, const struct name *name, uint64_t hash)
{
	name_id id = find_hashed(table, name, hash);

	if (id == NO_NAME) {
		id = (name_id)table->names.count;
		index_add(&table->by_hash, hash, id);
		ARRAY_PUSH(table->names, name_of_hash(hash));
	} else if (name_has_text(name) && !name_has_text(name_at(table, id))) {
		table->has_late_texts = true;
	}
	if (name_has_text(name) && !name_has_text(name_at(table, id)))
		table->names.items[id].text =
			table->borrows_texts ? name->text : arena_keep(&table->texts, name->text);
	return id;
}

static bool has_text(const struct name_table *table, name_id id, struct bytes text)
{
	return id < table->names.count && name_has_text(name_at(table, id)) &&
	       bytes_equal(name_at(table, id)->text, text);
}

static name_id add_unhashed(struct name_table *table, const struct name *name)
{
	if (has_text(table, table->latest + 1, name->text))
		return table->latest + 1;
	if (has_text(table, table->latest, name->text))
		return table->latest;
	uint64_t text_hash = hash_bytes(name->text);
	struct index_search search = index_search(&table->by_text, text_hash);
	name_id id;

	while (index_next(&search, &id))
		if (has_text(table, id, name->text))
			return id;
	id = add_hashed(table, name, name_hash(name));
	index_add(&table->by_text, text_hash, id);
	return id;
}

name_id name_table_add(struct name_table *table, const struct name *name)
{
	if (name->hash || !name_has_text(name))
		return add_hashed(table, name, name->hash);
	return table->latest = add_unhashed(table, name);
}

static bool lacks_hash(const struct name *name)
{
	return !name->hash && name_has_text(name);
}

void hash_names(const struct name *names, size_t count, uint64_t *hashes)
{
	struct bytes texts[NAME_BATCH];
	uint64_t computed[NAME_BATCH];
	size_t lacking = 0;

	for (size_t i = 0; i < count; i++)
		if (lacks_hash(&names[i]))
			texts[lacking++] = names[i].text;
	if (lacking)
		md5_hash_many(texts, lacking, computed);
	for (size_t i = 0, next = 0; i < count; i++)
		hashes[i] =
			next < lacking && lacks_hash(&names[i]) ? computed[next++] : names[i].hash;
}

static void add_hashed_batch(struct name_table *table, const struct name *names,
			     const uint64_t *hashes, size_t count, name_id *ids)
{
	for (size_t i = 0; i < count; i++)
		index_prefetch(&table->by_hash, hashes[i]);
	for (size_t i = 0; i < count; i++) {
		struct index_search search = index_search(&table->by_hash, hashes[i]);

		if (index_next(&search, &ids[i]))
			memory_prefetch(name_at(table, ids[i]));
		else
			ids[i] = NO_NAME;
	}
	for (size_t i = 0; i < count; i++)
		if (ids[i] != NO_NAME)
			bytes_prefetch(name_at(table, ids[i])->text);
	for (size_t i = 0; i < count; i++)
		if (ids[i] == NO_NAME || !names[i].text.len ||
		    !has_text(table, ids[i], names[i].text))
			ids[i] = add_hashed(table, &names[i], hashes[i]);
}

/* Names that come in the order of earlier ones need no hashing at all. */
void name_table_add_batch(struct name_table *table, const struct name *names, size_t count,
			  name_id *ids)
{
	uint64_t hashes[NAME_BATCH];
	size_t known = 0;

	assert(count <= NAME_BATCH);
	if (count == 1) {
		*ids = name_table_add(table, names);
		return;
	}
	for (; known < count && lacks_hash(&names[known]); known++) {
		if (has_text(table, table->latest + 1, names[known].text))
			table->latest++;
		else if (!has_text(table, table->latest, names[known].text))
			break;
		ids[known] = table->latest;
	}
	hash_names(names + known, count - known, hashes);
	add_hashed_batch(table, names + known, hashes, count - known, ids + known);
	if (count)
		table->latest = ids[count - 1];
}

void name_table_keep_batch(struct name_table *table, const struct name *names, size_t count,
			   uint64_t *hashes)
{
	name_id ids[NAME_BATCH];

	assert(count <= NAME_BATCH);
	hash_names(names, count, hashes);
	add_hashed_batch(table, names, hashes, count, ids);
}

name_id name_table_find(const struct name_table *table, const struct name *name)
{
	return table->names.count ? find_hashed(table, name, name_hash(name)) : NO_NAME;
}

/* Each pass follows what the one before has loaded, so their misses overlap. */
void name_table_prefetch(const struct name_table *table, const uint64_t *hashes, size_t count,
			 bool with_texts)
{
	name_id ids[NAME_BATCH];
	size_t found = 0;

	assert(count <= NAME_BATCH);
	for (size_t i = 0; i < count; i++)
		index_prefetch(&table->by_hash, hashes[i]);
	for (size_t i = 0; i < count; i++) {
		struct index_search search = index_search(&table->by_hash, hashes[i]);

		if (index_next(&search, &ids[found]))
			memory_prefetch(name_at(table, ids[found++]));
	}
	for (size_t i = 0; with_texts && i < found; i++)
		bytes_prefetch(name_at(table, ids[i])->text);
}

void name_table_reset(struct name_table *table)
{
	table->names.count = 0;
	arena_reset(&table->texts);
	index_reset(&table->by_hash);
	index_reset(&table->by_text);
}

void name_table_free(struct name_table *table)
{
	free(table->names.items);
	arena_free(&table->texts);
	index_free(&table->by_hash);
	index_free(&table->by_text);
	*table = (struct name_table){ 0 };
}
