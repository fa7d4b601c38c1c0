#include "profile/heap.h"

#include "base/sort.h"

void site_set_mib(struct heap_site *site, const struct mib *mib, struct arena *arena)
{
	size_t count = (size_t)__builtin_popcount(mib->fields) + mib->histogram_len;
	uint64_t *word = arena_allocate(arena, count * sizeof *word);

	site->words = word;
	site->word_count = (uint32_t)count;
	site->fields = mib->fields;
	EACH_MIB_FIELD (field, mib->fields)
		*word++ = mib->values[field];
	for (size_t i = 0; i < mib->histogram_len; i++)
		*word++ = mib->histogram[i];
}

struct mib site_mib(const struct heap_site *site)
{
	struct mib mib = { .fields = site->fields,
			   .histogram = site->words,
			   .histogram_len = site->word_count };

	EACH_MIB_FIELD (field, site->fields) {
		mib.values[field] = *mib.histogram++;
		mib.histogram_len--;
	}
	return mib;
}

int compare_site_contents(const struct heap_site *a, const struct heap_site *b)
{
	if (a->fields != b->fields)
		return COMPARE(a->fields, b->fields);
	for (size_t i = 0; i < a->word_count && i < b->word_count; i++)
		if (a->words[i] != b->words[i])
			return COMPARE(a->words[i], b->words[i]);
	return COMPARE(a->word_count, b->word_count);
}

/* Equal stacks have one id in a table, and so one rank. */
static int compare_contexts(const struct heap_site *a, const struct heap_site *b)
{
	if (a->function != b->function)
		return COMPARE(a->function, b->function);
	if (a->is_call != b->is_call)
		return COMPARE(a->is_call, b->is_call);
	return a->rank != b->rank ? COMPARE(a->rank, b->rank)
				  : COMPARE(a->traits.only, b->traits.only);
}

static int compare_sites(const void *left, const void *right)
{
	const struct heap_site *a = left;
	const struct heap_site *b = right;
	int order = compare_contexts(a, b);

	if (order || (order = compare_site_contents(a, b)))
		return order;
	return a->traits.version != b->traits.version
		       ? COMPARE(a->traits.version, b->traits.version)
		       : COMPARE(a->traits.container, b->traits.container);
}

void sort_sites(site_list *sites, const struct stack_table *stacks)
{
	if (sites->count == 0)
		return;
	uint32_t *ranks = stacks_rank(stacks);

	for (size_t i = 0; i < sites->count; i++)
		sites->items[i].rank = ranks[sites->items[i].stack];
	free(ranks);
	ARRAY_SORT(*sites, compare_sites);
}

static bool is_before_function(const void *site, const void *function)
{
	return ((const struct heap_site *)site)->function < *(const uint64_t *)function;
}

size_t find_first_site(const struct heap_site *sites, size_t count, uint64_t function)
{
	size_t at = lower_bound(sites, count, sizeof *sites, &function, is_before_function);

	return at < count && sites[at].function == function ? at : count;
}

/* The frames of as many of the sites as can be listed at once. */
static const uint32_t *list_frames(const struct heap_site *sites, size_t count,
				   const struct stack_table *stacks,
				   const struct spelled_frame *spellings, frame_id_list *frames)
{
	stack_id ids[STACKS_AT_ONCE];

	count = (size_t)min_u64(count, STACKS_AT_ONCE);
	for (size_t i = 0; i < count; i++) {
		ids[i] = sites[i].stack;
		memory_prefetch(sites[i].words);
	}
	stacks_list_frames(stacks, ids, count, frames);
	for (size_t i = 0; i < frames->count; i++) {
		const struct heap_frame *frame = &stacks->frames.items[frames->items[i]];

		memory_prefetch(spellings ? spellings[frames->items[i]].text : (const void *)frame);
		memory_prefetch(spellings ? &spellings[frames->items[i]].len
					  : (const void *)&frame->inlined);
	}
	return frames->items;
}

/* Replace `text` with as many of the first frames as have spellings, and count those. */
static size_t spell_frames(struct buffer *text, const uint32_t *ids, size_t count,
			   const struct spelled_frame *spellings)
{
	size_t i = 0;

	text->len = 0;
	unsigned char *at = buffer_reserve(text, count * sizeof *spellings);

	for (; i < count && spellings[ids[i]].len; i++) {
		memcpy(at, &spellings[ids[i]], sizeof *spellings);
		at += spellings[ids[i]].len;
	}
	buffer_end_at(text, at);
	return i;
}

int put_sites(const struct heap_site *sites, size_t count, const struct stack_table *stacks,
	      const struct name_table *names, const struct spelled_frame *spellings,
	      struct sink *sink, struct report *report)
{
	struct buffer text = { 0 };
	ARRAY(struct name) callees = { 0 };
	frame_list frames = { 0 };
	frame_id_list ids = { 0 };
	const uint32_t *next = NULL;
	int status = 0;

	for (const struct heap_site *site = sites; site < sites + count && status == 0; site++) {
		if ((site - sites) % STACKS_AT_ONCE == 0)
			next = list_frames(site, (size_t)(sites + count - site), stacks, spellings,
					   &ids);
		struct mib mib = site_mib(site);
		size_t depth = stack_at(stacks, site->stack)->depth;
		size_t spelled = spellings ? spell_frames(&text, next, depth - 1, spellings) : 0;

		stacks_expand(stacks, next + spelled, depth - spelled, names, &frames);
		next += depth;
		callees.count = 0;
		for (size_t i = 0; site->is_call && i < site->word_count; i++)
			ARRAY_PUSH(callees, name_table_resolve(names, site->words[i]));
		struct record record = { .type = site->is_call ? RECORD_CALLSITE : RECORD_ALLOC,
					 .name = name_table_resolve(names, site->function),
					 .names = callees.items,
					 .name_count = callees.count,
					 .bytes = { text.data, text.len },
					 .frames = frames.items,
					 .frame_count = frames.count,
					 .mib = site->is_call ? NULL : &mib,
					 .heap = site->traits };

		status = sink_put(sink, &record, report);
	}
	buffer_free(&text);
	free(ids.items);
	free(frames.items);
	free(callees.items);
	return status;
}

void heap_add(struct heap_store *store, struct name_table *names, const struct record *record)
{
	name_id name = name_table_add(names, &record->name);
	struct heap_site site = { .function = name_at(names, name)->hash,
				  .is_call = !record->mib,
				  .traits = record->heap };

	site.stack = stacks_add(&store->stacks, record->frames, record->frame_count, names);
	if (record->mib) {
		site_set_mib(&site, record->mib, &store->arena);
	} else {
		uint64_t *callees =
			arena_allocate(&store->arena, record->name_count * sizeof *callees);

		for (size_t i = 0; i < record->name_count; i++)
			callees[i] = name_table_keep(names, &record->names[i]);
		site.words = callees;
		site.word_count = (uint32_t)record->name_count;
	}
	ARRAY_PUSH(store->sites, site);
}

static bool is_cold(const struct heap_site *site)
{
	struct mib mib = site_mib(site);

	return mib_class(&mib) == HEAP_COLD;
}

/* The sites are sorted. A stack that came only once is not classed. */
static size_t count_partly_cold(const site_list *sites)
{
	size_t count = 0;

	for (size_t first = 0, end = 1; first < sites->count; first = end++) {
		const struct heap_site *site = &sites->items[first];
		size_t cold = 0;

		while (end < sites->count && compare_contexts(site, &sites->items[end]) == 0)
			end++;
		if (site->is_call || end - first == 1)
			continue;
		for (size_t i = first; i < end; i++)
			cold += is_cold(&sites->items[i]);
		count += cold && cold < end - first;
	}
	return count;
}

void note_partly_cold(size_t count, bool summed, struct report *report)
{
	if (count)
		report_note(
			report,
			"%zu heap stack%s cold in one run and not in another, so %s; leave out the runs that were short or untypical",
			count, count == 1 ? " is" : "s are",
			summed ? "the average decides the hint"
			       : "clang may give no cold hint there");
}

bool heap_finish(struct heap_store *store)
{
	struct heap_site *last = NULL;
	bool overflowed = false;
	size_t count = store->sites.count;

	sort_sites(&store->sites, &store->stacks);
	store->partly_cold = count_partly_cold(&store->sites);
	store->sites.count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct heap_site *site = &store->sites.items[i];

		if (!last || compare_contexts(last, site) != 0 ||
		    (site->is_call ? compare_site_contents(last, site) != 0
				   : !store->sums_contexts)) {
			last = &store->sites.items[store->sites.count++];
			*last = *site;
			continue;
		}
		merge_heap_traits(&last->traits, &site->traits);
		if (!site->is_call) {
			struct mib total = site_mib(last);
			struct mib more = site_mib(site);

			overflowed |= mib_add(&total, &more, &store->arena);
			site_set_mib(last, &total, &store->arena);
		}
	}
	return overflowed;
}

/* Of two texts with one hash, the table's first has the sites. */
bool heap_have(const struct heap_store *store, const struct name_table *names, name_id name)
{
	if (!store->sites.count || name == NO_NAME)
		return false;
	struct name bare = name_of_hash(name_at(names, name)->hash);

	return name_table_find(names, &bare) == name &&
	       find_first_site(store->sites.items, store->sites.count, bare.hash) <
		       store->sites.count;
}

int heap_walk(const struct heap_store *store, const struct name_table *names, name_id name,
	      struct sink *sink, struct report *report)
{
	const struct heap_site *sites = store->sites.items;
	size_t first = find_first_site(sites, store->sites.count, name_at(names, name)->hash);
	size_t end = first;

	while (end < store->sites.count && sites[end].function == sites[first].function)
		end++;
	return put_sites(sites + first, end - first, &store->stacks, names, NULL, sink, report);
}

void heap_free(struct heap_store *store)
{
	stacks_free(&store->stacks);
	free(store->sites.items);
	arena_free(&store->arena);
	*store = (struct heap_store){ 0 };
}
