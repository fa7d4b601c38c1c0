/*
 * Between lines and records. A stack falls into groups: a frame, and those inlined into it. LLVM
 * files a context under each function of its innermost group, and each group as a call site
 * under each of its functions, except for the frame that allocates.
 */
#include "format/heap/data.h"

#include "base/search.h"

enum reach { REACH_NONE, REACH_OUTER_FRAMES, REACH_ALL_FRAMES };

/* The call sites that contexts imply. */
struct implied {
	ARRAY(uint8_t) reach;  /* by the id of a group as a stack of its own */
	ARRAY(uint8_t) ends;   /* by the id of a stack that ends with a group */
	ARRAY(uint32_t) group; /* scratch: frames, innermost first */
};

/* List the frames of the innermost group. Returns the rest of the stack. */
static stack_id take_group(struct implied *implied, const struct stack_table *stacks,
			   stack_id stack)
{
	implied->group.count = 0;
	for (bool inlined = true; inlined && stack != NO_STACK;
	     stack = stack_at(stacks, stack)->outer) {
		ARRAY_PUSH(implied->group, stack_at(stacks, stack)->frame);
		inlined = stack_at(stacks, stack)->inlined;
	}
	return stack;
}

static void note_context(struct implied *implied, stack_id stack)
{
	ARRAY_EXTEND(implied->ends, (size_t)stack + 1);
	implied->ends.items[stack] = REACH_OUTER_FRAMES;
}

enum { SHORT_GROUP = 3 };

static bool recurs(const struct implied *implied, uint32_t latest[SHORT_GROUP])
{
	bool same = true;

	if (implied->group.count > SHORT_GROUP)
		return false;
	for (size_t i = 0; i < SHORT_GROUP; i++) {
		uint32_t frame = i < implied->group.count ? implied->group.items[i] + 1 : 0;

		same &= latest[i] == frame;
		latest[i] = frame;
	}
	return same;
}

/* After all contexts are noted. A stack's outer part has a lower id, so one pass will do. */
static void imply_calls(struct implied *implied, struct stack_table *stacks)
{
	/* Groups recur, so the latest short one that each frame was innermost in is remembered. */
	uint32_t (*latest)[SHORT_GROUP] = allocate_zeroed(stacks->frames.count, sizeof *latest);

	for (stack_id stack = (stack_id)implied->ends.count; stack-- > 0;) {
		uint8_t reach = implied->ends.items[stack];
		stack_id group = NO_STACK;

		if (reach == REACH_NONE)
			continue;
		stack_id outer = take_group(implied, stacks, stack);

		if (outer != NO_STACK)
			implied->ends.items[outer] = REACH_ALL_FRAMES;
		if (reach == REACH_ALL_FRAMES && recurs(implied, latest[implied->group.items[0]]))
			continue;
		for (size_t i = implied->group.count; i-- > 0;)
			group = stacks_push(stacks, group, implied->group.items[i]);
		ARRAY_EXTEND(implied->reach, (size_t)group + 1);
		if (implied->reach.items[group] < reach)
			implied->reach.items[group] = reach;
	}
	free(latest);
}

/* The frames of `group` under whose functions it is an implied call site, as a stack. */
static stack_id implied_owners(const struct implied *implied, const struct stack_table *stacks,
			       stack_id group)
{
	enum reach reach = group < implied->reach.count ? implied->reach.items[group] : REACH_NONE;

	if (reach == REACH_NONE)
		return NO_STACK;
	return reach == REACH_ALL_FRAMES ? group : stack_at(stacks, group)->outer;
}

static void implied_free(struct implied *implied)
{
	free(implied->reach.items);
	free(implied->ends.items);
	free(implied->group.items);
}

static uint64_t group_function(const struct implied *implied, const struct stack_table *stacks,
			       size_t i)
{
	return stacks->frames.items[implied->group.items[i]].function;
}

static void file_site(struct heap_data *data, struct implied *implied, struct heap_site site)
{
	if (site.traits.only) {
		site.traits.only = false;
		ARRAY_PUSH(data->sites, site);
		return;
	}
	take_group(implied, &data->stacks, site.stack);
	for (size_t i = 0; i < implied->group.count; i++) {
		site.function = group_function(implied, &data->stacks, i);
		ARRAY_PUSH(data->sites, site);
	}
	if (!site.is_call)
		note_context(implied, site.stack);
}

/* One call site for sites[0..count), which differ only in their callees. */
static struct heap_site unite_calls(const struct heap_site *sites, size_t count,
				    struct arena *arena)
{
	struct heap_site site = sites[0];
	struct keyset callees = { 0 };

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < sites[i].word_count; j++)
			keyset_add(&callees, sites[i].words[j]);
	site.words = arena_copy(arena, callees.keys.items, callees.keys.count * sizeof *site.words);
	site.word_count = (uint32_t)callees.keys.count;
	keyset_free(&callees);
	return site;
}

static void list_records(struct heap_data *data)
{
	struct heap_site *sites = data->sites.items;
	size_t kept = 0;

	for (size_t i = 0, end; i < data->sites.count; i = end) {
		for (end = i + 1; end < data->sites.count && sites[i].is_call &&
				  sites[end].is_call && sites[end].function == sites[i].function &&
				  sites[end].stack == sites[i].stack;)
			end++;
		if (!kept || sites[kept - 1].function != sites[i].function)
			ARRAY_PUSH(data->records,
				   (struct heap_record){ sites[i].function, kept, 0, 0 });
		data->records.items[data->records.count - 1].call_count += sites[i].is_call;
		data->records.items[data->records.count - 1].alloc_count += !sites[i].is_call;
		sites[kept++] =
			sites[i].is_call ? unite_calls(sites + i, end - i, &data->arena) : sites[i];
	}
	data->sites.count = kept;
}

void expand_records(struct heap_data *data, const site_list *sites,
		    const struct stack_table *stacks)
{
	struct implied implied = { 0 };

	data->stacks = stacks_copy(stacks);
	for (size_t i = 0; i < sites->count; i++)
		file_site(data, &implied, sites->items[i]);
	imply_calls(&implied, &data->stacks);
	for (stack_id group = 0; group < implied.reach.count; group++)
		for (stack_id s = implied_owners(&implied, &data->stacks, group); s != NO_STACK;
		     s = stack_at(&data->stacks, s)->outer)
			ARRAY_PUSH(data->sites,
				   (struct heap_site){
					   .function = innermost_frame(&data->stacks, s)->function,
					   .stack = group,
					   .is_call = true });
	implied_free(&implied);
	sort_sites(&data->sites, &data->stacks);
	list_records(data);
}

/* The way back. */
struct unfiler {
	struct heap_data *data;
	struct implied implied;
	site_list originals;
	ARRAY(struct heap_site) copies; /* sites that may be copies of one another */
	ARRAY(size_t) unclaimed;        /* for each function's first copy: how many it has left */
};

static int compare_originals(const struct heap_site *a, const struct heap_site *b)
{
	return a->stack != b->stack ? COMPARE(a->stack, b->stack) : compare_site_contents(a, b);
}

static int compare_copies(const void *left, const void *right)
{
	const struct heap_site *a = left;
	const struct heap_site *b = right;
	int order = compare_originals(a, b);

	return order ? order : COMPARE(a->function, b->function);
}

static void keep_original(struct unfiler *u, struct heap_site site, bool only)
{
	site.traits = u->data->traits;
	site.traits.only = only;
	if (!only)
		site.function = innermost_frame(&u->data->stacks, site.stack)->function;
	if (!only && !site.is_call)
		note_context(&u->implied, site.stack);
	ARRAY_PUSH(u->originals, site);
}

static bool is_before_function(const void *site, const void *function)
{
	return ((const struct heap_site *)site)->function < *(const uint64_t *)function;
}

/* The position of a function's first copy, or `count`. */
static size_t find_copy(const struct heap_site *copies, size_t count, uint64_t function)
{
	size_t at = lower_bound(copies, count, sizeof *copies, &function, is_before_function);

	return at < count && copies[at].function == function ? at : count;
}

/* Take a copy for each frame of the innermost group, if they are all there. */
static bool claim_group(struct unfiler *u, const struct heap_site *copies, size_t count)
{
	const struct stack_table *stacks = &u->data->stacks;
	size_t *unclaimed = u->unclaimed.items;
	size_t claimed = 0;

	take_group(&u->implied, stacks, copies->stack);
	for (; claimed < u->implied.group.count; claimed++) {
		size_t at = find_copy(copies, count, group_function(&u->implied, stacks, claimed));

		if (unclaimed[at] == 0)
			break;
		unclaimed[at] -= !copies->is_call;
	}
	if (claimed == u->implied.group.count)
		return true;
	while (claimed--)
		unclaimed[find_copy(copies, count, group_function(&u->implied, stacks, claimed))] +=
			!copies->is_call;
	return false;
}

/* Repeats of a context count; those of a call site do not. */
static void unfile_copies(struct unfiler *u, const struct heap_site *copies, size_t count)
{
	u->unclaimed.count = 0;
	ARRAY_EXTEND(u->unclaimed, count + 1);
	for (size_t i = 0, first = 0; i < count; i++) {
		first = copies[i].function == copies[first].function ? first : i;
		u->unclaimed.items[first] += first == i || !copies->is_call;
	}
	for (bool more = true; more && claim_group(u, copies, count); more = !copies->is_call) {
		keep_original(u, *copies, false);
		for (size_t i = 0; copies->is_call && i < u->implied.group.count; i++)
			u->unclaimed.items[find_copy(
				copies, count, group_function(&u->implied, &u->data->stacks, i))] =
				0;
	}
	for (size_t i = 0; i < count; i++)
		for (; u->unclaimed.items[i]; u->unclaimed.items[i]--)
			keep_original(u, copies[i], true);
}

static bool is_implied(const struct unfiler *u, const struct heap_site *call)
{
	const struct stack_table *stacks = &u->data->stacks;
	stack_id owner =
		call->word_count ? NO_STACK : implied_owners(&u->implied, stacks, call->stack);

	while (owner != NO_STACK && innermost_frame(stacks, owner)->function != call->function)
		owner = stack_at(stacks, owner)->outer;
	return owner != NO_STACK;
}

static void unfile_sites(struct unfiler *u, bool calls)
{
	u->copies.count = 0;
	for (size_t i = 0; i < u->data->sites.count; i++) {
		const struct heap_site *site = &u->data->sites.items[i];

		if (site->is_call != calls || (calls && is_implied(u, site)))
			continue;
		const struct heap_frame *frame = innermost_frame(&u->data->stacks, site->stack);

		if (calls || frame->inlined || frame->function != site->function)
			ARRAY_PUSH(u->copies, *site);
		else
			keep_original(u, *site, false);
	}
	ARRAY_SORT(u->copies, compare_copies);
	for (size_t first = 0, end = 0; first < u->copies.count; first = end) {
		while (end < u->copies.count &&
		       compare_originals(&u->copies.items[first], &u->copies.items[end]) == 0)
			end++;
		unfile_copies(u, u->copies.items + first, end - first);
	}
}

enum { SITES_IN_PIECE = 256 };

static int give_originals(const void *context, size_t piece, struct sink *sink,
			  struct report *report)
{
	const struct unfiler *u = context;
	size_t first = piece * SITES_IN_PIECE;

	return put_sites(u->originals.items + first,
			 (size_t)min_u64(SITES_IN_PIECE, u->originals.count - first),
			 &u->data->stacks, &u->data->names, sink, report);
}

int heap_data_put(struct heap_data *data, struct sink *sink, struct report *report)
{
	struct unfiler u = { .data = data };

	unfile_sites(&u, false);
	imply_calls(&u.implied, &data->stacks);
	unfile_sites(&u, true);
	struct pieces pieces = { (u.originals.count + SITES_IN_PIECE - 1) / SITES_IN_PIECE,
				 give_originals, &u };
	int status = sink_put_pieces(sink, &pieces, report);

	for (size_t i = 0; i < data->accesses.records.count && status == 0; i++)
		status = sink_put(sink, &data->accesses.records.items[i], report);
	implied_free(&u.implied);
	free(u.originals.items);
	free(u.copies.items);
	free(u.unclaimed.items);
	return status;
}

void heap_data_free(struct heap_data *data)
{
	free(data->records.items);
	free(data->sites.items);
	stacks_free(&data->stacks);
	accesses_free(&data->accesses);
	name_table_free(&data->names);
	arena_free(&data->arena);
	*data = (struct heap_data){ 0 };
}
