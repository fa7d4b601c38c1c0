/* Sections are made in memory, so that their table can come first and nothing needs to seek. */
#include "format/sample/binary_write.h"

#include "base/deflate.h"
#include "base/inflate.h"
#include "base/sort.h"
#include "base/threads.h"
#include "format/sample/binary.h"

enum part {
	SUMMARY_PART,
	NAMES_PART,
	CONTEXTS_PART,
	FUNCTIONS_PART,
	OFFSETS_PART,
	FLAT_FUNCTIONS_PART,
	FLAT_OFFSETS_PART,
	SYMBOLS_PART,
	METADATA_PART,
	PARTS
};

static const enum section_type part_types[PARTS] = { SUMMARY,   NAMES,   CONTEXTS,
						     FUNCTIONS, OFFSETS, FUNCTIONS,
						     OFFSETS,   SYMBOLS, METADATA };

/* A reader needs the offsets before the functions, which LLVM writes first. */
static const enum part table_order[PARTS] = {
	SUMMARY_PART,      NAMES_PART,          CONTEXTS_PART, OFFSETS_PART, FUNCTIONS_PART,
	FLAT_OFFSETS_PART, FLAT_FUNCTIONS_PART, SYMBOLS_PART,  METADATA_PART
};
static const enum part file_order[PARTS] = {
	SUMMARY_PART, NAMES_PART,          CONTEXTS_PART,     FUNCTIONS_PART, SYMBOLS_PART,
	OFFSETS_PART, FLAT_FUNCTIONS_PART, FLAT_OFFSETS_PART, METADATA_PART
};
static const enum part split_order[PARTS] = { SUMMARY_PART,      NAMES_PART,   CONTEXTS_PART,
					      FUNCTIONS_PART,    OFFSETS_PART, FLAT_FUNCTIONS_PART,
					      FLAT_OFFSETS_PART, SYMBOLS_PART, METADATA_PART };

struct writer {
	const struct sample_plan *plan;
	struct buffer parts[PARTS];
	bool stays_plain[PARTS]; /* it would shrink by more than a reader accepts */
};

struct encoder {
	const struct sample_plan *plan;
	struct buffer out;
	ref_list refs;
};

static inline void put_source_loc(struct buffer *out, uint64_t location)
{
	put_uleb(out, location >> 32);
	put_uleb(out, (uint32_t)location);
}

/* As put_uleb, for numbers whose length no processor could predict. */
static inline void put_varied(struct buffer *out, uint64_t value)
{
	if (value >> 28) {
		put_uleb(out, value);
		return;
	}
	uint32_t more = (uint32_t)(value > 0x7f) + (value > 0x3fff) + (value > 0x1fffff);
	uint64_t spread = (value & 0x7f) | (value << 1 & 0x7f00) | (value << 2 & 0x7f0000) |
			  (value << 3 & 0x7f000000);

	store_le32(buffer_reserve(out, 4), (uint32_t)spread | 0x808080U >> (24 - 8 * more));
	out->len += more + 1;
}

/* A list starts with its length, which is known last. Returns the place of that. */
static size_t open_list(struct buffer *out)
{
	put_byte(out, 0);
	return out->len - 1;
}

static void close_list(struct buffer *out, size_t place, size_t length)
{
	for (; length > 0x7f; length >>= 7, place++) {
		put_byte(out, 0);
		memmove(out->data + place + 1, out->data + place, out->len - place - 1);
		out->data[place] = (unsigned char)(length | 0x80);
	}
	out->data[place] = (unsigned char)length;
}

static bool starts_with(const struct entry_range *rest, enum entry_kind kind)
{
	return rest->first < rest->end && rest->first->kind == kind;
}

static int compare_refs(const void *left, const void *right)
{
	const struct entry_ref *a = left;
	const struct entry_ref *b = right;

	return a->major != b->major ? COMPARE(a->major, b->major) : COMPARE(a->minor, b->minor);
}

/*
 * Move the entries that share the kind and location of the first to e->refs, each with the number
 * of its name as `minor`. Those numbers give the order of list_in_order, without the texts.
 */
static inline size_t take_run(struct encoder *e, struct entry_range *rest)
{
	const struct sample_entry *head = rest->first;
	size_t first = e->refs.count;

	do {
		const struct sample_entry *entry = rest->first;

		ARRAY_PUSH(e->refs,
			   (struct entry_ref){ entry->kind == ENTRY_CALL ? ~entry->count : 0,
					       e->plan->name_numbers[entry->name], entry });
		rest->first += entry->size;
	} while (starts_with(rest, head->kind) && rest->first->location == head->location);
	if (e->refs.count - first > 1)
		qsort(e->refs.items + first, e->refs.count - first, sizeof *e->refs.items,
		      compare_refs);
	return first;
}

static void put_targets(struct encoder *e, struct entry_range *rest)
{
	size_t first = take_run(e, rest);

	put_uleb(&e->out, e->refs.count - first);
	for (size_t i = first; i < e->refs.count; i++) {
		put_varied(&e->out, e->refs.items[i].minor);
		put_varied(&e->out, e->refs.items[i].entry->count);
	}
	e->refs.count = first;
}

/* Lines with their calls, or the locations of vtables. */
static inline void put_records(struct encoder *e, struct entry_range *rest, enum entry_kind kind)
{
	size_t place = open_list(&e->out);
	size_t count = 0;

	for (; starts_with(rest, kind); count++) {
		put_source_loc(&e->out, rest->first->location);
		if (kind == ENTRY_LINE)
			put_varied(&e->out, rest->first++->count);
		if (kind == ENTRY_VCALL || starts_with(rest, ENTRY_CALL))
			put_targets(e, rest);
		else
			put_byte(&e->out, 0);
	}
	close_list(&e->out, place, count);
}

static void put_inlined(struct encoder *e, struct entry_range *rest,
			void (*put)(struct encoder *, const struct sample_entry *))
{
	size_t place = open_list(&e->out);
	size_t count = 0;

	while (starts_with(rest, ENTRY_NODE)) {
		size_t first = take_run(e, rest);

		for (size_t i = first; i < e->refs.count; i++, count++) {
			put_source_loc(&e->out, e->refs.items[i].entry->location);
			put_varied(&e->out, e->refs.items[i].minor);
			put(e, e->refs.items[i].entry);
		}
		e->refs.count = first;
	}
	close_list(&e->out, place, count);
}

static void put_node(struct encoder *e, const struct sample_entry *node)
{
	struct entry_range rest = children_of(node);

	put_varied(&e->out, node->count);
	put_records(e, &rest, ENTRY_LINE);
	put_inlined(e, &rest, put_node);
	if (e->plan->flags & SAMPLE_VTABLE)
		put_records(e, &rest, ENTRY_VCALL);
}

static void put_node_metadata(struct encoder *e, const struct sample_entry *node)
{
	struct entry_range rest = children_of(node);

	if (e->plan->flags & SAMPLE_PROBE)
		put_uleb(&e->out, details_of(node)->checksum);
	if (e->plan->has_attributes)
		put_uleb(&e->out, details_of(node)->traits.attributes);
	if (e->plan->flags & SAMPLE_CS ||
	    !release_has(e->plan->target.release, WITH_CURRENT_LAYOUT))
		return;
	while (rest.first < rest.end && rest.first->kind != ENTRY_NODE)
		rest.first++;
	put_inlined(e, &rest, put_node_metadata);
}

static bool is_flat(const struct sample_plan *plan, const struct sample_entry *tree)
{
	if (!(plan->flags & SAMPLE_SPLIT) || plan->target.form != SAMPLE_EXTENSIBLE)
		return false;
	EACH_ENTRY (entry, children_of(tree))
		if (entry->kind == ENTRY_NODE)
			return false;
	return true;
}

static void put_offsets(const struct sample_plan *plan, const uint64_t *offsets, bool flat,
			struct buffer *out)
{
	struct buffer entries = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < plan->functions.count; i++) {
		uint32_t key = has_context_table(plan) ? (uint32_t)i : plan->functions.items[i].key;

		if (is_flat(plan, plan->functions.items[i].top->tree) != flat)
			continue;
		put_uleb(&entries, key);
		put_uleb(&entries, offsets[key]);
		count++;
	}
	put_uleb(out, count);
	put_bytes(out, buffer_bytes(&entries));
	buffer_free(&entries);
}

struct function_job {
	const struct sample_plan *plan;
	bool flat;
	struct buffer *shares;
	uint64_t *starts; /* of each function, within its share */
};

static void put_share(size_t share, void *context)
{
	const struct function_job *job = context;
	struct encoder e = { .plan = job->plan };

	EACH_IN_SHARE (i, share, e.plan->functions.count) {
		const struct planned *function = &e.plan->functions.items[i];

		if (i + 2 < e.plan->functions.count) {
			memory_prefetch(function[2].top);
			prefetch_top(function[1].top);
		}
		job->starts[i] = e.out.len;
		if (is_flat(e.plan, function->top->tree) != job->flat)
			continue;
		put_uleb(&e.out, details_of(function->top->tree)->head);
		put_uleb(&e.out, function->key);
		put_node(&e, function->top->tree);
	}
	job->shares[share] = e.out;
	free(e.refs.items);
}

static void put_functions(struct writer *w, bool flat)
{
	const struct sample_plan *plan = w->plan;
	size_t count = plan->functions.count;
	uint64_t *offsets = allocate_zeroed(plan->names.count + count, sizeof *offsets);
	struct function_job job = { plan, flat, allocate(shares_of(count), sizeof *job.shares),
				    allocate(count, sizeof *job.starts) };
	struct buffer all = { 0 };
	size_t size = 0;

	share_out(shares_of(count), plan->view.threads, put_share, &job);
	for (size_t share = 0; share < shares_of(count); share++)
		size += job.shares[share].len;
	buffer_reserve(&all, size);
	for (size_t share = 0; share < shares_of(count); share++) {
		EACH_IN_SHARE (i, share, count)
			offsets[plan->functions.items[i].key] = all.len + job.starts[i];
		put_bytes(&all, buffer_bytes(&job.shares[share]));
		buffer_free(&job.shares[share]);
	}
	w->parts[flat ? FLAT_FUNCTIONS_PART : FUNCTIONS_PART] = all;
	put_offsets(plan, offsets, flat, &w->parts[flat ? FLAT_OFFSETS_PART : OFFSETS_PART]);
	free(job.shares);
	free(job.starts);
	free(offsets);
}

static void put_metadata(const struct sample_plan *plan, struct buffer *out)
{
	struct encoder e = { .plan = plan };

	if (!(plan->flags & SAMPLE_PROBE) && !plan->has_attributes)
		return;
	for (size_t i = 0; i < plan->functions.count; i++) {
		put_uleb(&e.out, plan->functions.items[i].key);
		put_node_metadata(&e, plan->functions.items[i].top->tree);
	}
	*out = e.out;
	free(e.refs.items);
}

static void put_summary(const struct sample_plan *plan, struct buffer *out)
{
	struct sample_summary summary = summarise_samples(
		&plan->view, !release_has(plan->target.release, WITH_UNCOUNTED_COPIES));
	const uint64_t fields[] = { summary.total,  summary.largest,   summary.largest_head,
				    summary.counts, summary.functions, CUTOFFS };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		put_uleb(out, fields[i]);
	for (size_t i = 0; i < CUTOFFS; i++) {
		put_uleb(out, summary.cutoffs[i].share);
		put_uleb(out, summary.cutoffs[i].least);
		put_uleb(out, summary.cutoffs[i].counts);
	}
}

static void put_names(const struct sample_plan *plan, struct buffer *out)
{
	size_t size = 0;

	for (size_t i = 0; !(plan->flags & SAMPLE_MD5) && i < plan->names.count; i++)
		size += plan->names.items[i].text.len + 1;
	put_uleb(out, plan->names.count);
	buffer_reserve(out, size);
	for (size_t i = 0; i < plan->names.count; i++) {
		const struct name *name = &plan->names.items[i];

		if (!(plan->flags & SAMPLE_MD5)) {
			prefetch_name(plan, i);
			put_bytes(out, name->text);
			put_byte(out, 0);
		} else if (release_has(plan->target.release, WITH_FIXED_MD5)) {
			put_le64(out, name->hash);
		} else {
			put_uleb(out, name->hash);
		}
	}
}

static void put_contexts(const struct sample_plan *plan, struct buffer *out)
{
	size_t count = has_context_table(plan) ? plan->functions.count : 0;
	struct sample_key *keys = allocate_zeroed(count, sizeof *keys);

	for (size_t i = 0; i < count; i++)
		keys[plan->functions.items[i].key] = plan->functions.items[i].top->key;
	put_uleb(out, count);
	for (const struct sample_key *key = keys; key < keys + count; key++) {
		put_uleb(out, key->depth + 1);
		for (size_t i = 0; i <= key->depth; i++) {
			put_uleb(out, plan->name_numbers[i < key->depth ? key->callers[i].name
									: key->name]);
			put_source_loc(out, i < key->depth ? key->callers[i].location : 0);
		}
	}
	free(keys);
}

static void put_symbols(const struct sample_plan *plan, struct buffer *out)
{
	const struct keyset *symbols = &profile_samples(plan->profile)->symbols;
	struct sort_item *items = allocate(symbols->keys.count, sizeof *items);
	size_t count = 0;

	for (size_t i = 0; i < symbols->keys.count; i++) {
		const struct name *name =
			name_at(profile_names(plan->profile), (name_id)symbols->keys.items[i]);

		if (name_has_text(name))
			items[count++] = sort_item(name->text, i);
	}
	sort_strings(items, count, 1);
	for (size_t i = 0; i < count; i++) {
		put_bytes(out, bytes_of(items[i].text, items[i].len));
		put_byte(out, 0);
	}
	free(items);
}

static bool has_part(const struct sample_plan *plan, enum part part)
{
	if (plan->target.form == SAMPLE_BINARY)
		return part == SUMMARY_PART || part == NAMES_PART || part == FUNCTIONS_PART;
	if (part == FLAT_FUNCTIONS_PART || part == FLAT_OFFSETS_PART)
		return plan->flags & SAMPLE_SPLIT;
	if (part == CONTEXTS_PART)
		return release_has(plan->target.release, WITH_CURRENT_LAYOUT) &&
		       !(plan->flags & SAMPLE_SPLIT);
	return part != METADATA_PART || release_has(plan->target.release, WITH_METADATA);
}

static void make_part(size_t part, void *context)
{
	static void (*const makers[PARTS])(const struct sample_plan *, struct buffer *) = {
		[SUMMARY_PART] = put_summary,   [NAMES_PART] = put_names,
		[CONTEXTS_PART] = put_contexts, [SYMBOLS_PART] = put_symbols,
		[METADATA_PART] = put_metadata,
	};
	struct writer *w = context;
	struct buffer made = { 0 }; /* local, so that threads do not share a cache line */

	if (!has_part(w->plan, (enum part)part))
		return;
	if (part_types[part] == FUNCTIONS) {
		put_functions(w, part == FLAT_FUNCTIONS_PART);
	} else if (makers[part]) {
		makers[part](w->plan, &made);
		w->parts[part] = made;
	}
}

static void compress_part(size_t part, void *context)
{
	struct writer *w = context;
	struct buffer *plain = &w->parts[part];
	struct buffer packed = { 0 };
	size_t size = plain->len;

	if (size == 0)
		return;
	deflate_zlib(buffer_bytes(plain), &packed);
	w->stays_plain[part] = !inflate_size_possible(packed.len, size);
	if (!w->stays_plain[part]) {
		plain->len = 0;
		put_uleb(plain, size);
		put_uleb(plain, packed.len);
		put_bytes(plain, buffer_bytes(&packed));
	}
	buffer_free(&packed);
}

static uint64_t part_flags(const struct writer *w, enum part part)
{
	const struct sample_plan *plan = w->plan;
	unsigned release = plan->target.release;
	uint64_t flags =
		plan->target.options->compress && !w->stays_plain[part] ? SECTION_COMPRESSED : 0;

	for (size_t i = 0; i < COUNT_OF(section_traits); i++)
		if (section_traits[i].section == part_types[part] &&
		    plan->flags & section_traits[i].trait)
			flags |= section_traits[i].flag;
	if (part == SUMMARY_PART && !release_has(release, WITH_CS_FLAG))
		flags &= ~SUMMARY_CS;
	if (part == NAMES_PART && plan->flags & SAMPLE_MD5 && release_has(release, WITH_FIXED_MD5))
		flags |= NAMES_FIXED;
	if (part == OFFSETS_PART && has_context_table(plan))
		flags |= OFFSETS_ORDERED;
	if (part == METADATA_PART && plan->has_attributes)
		flags |= METADATA_ATTRIBUTES;
	return part == FLAT_FUNCTIONS_PART || part == FLAT_OFFSETS_PART ? flags | SECTION_FLAT
									: flags;
}

static void put_table(const struct writer *w, const enum part *order, struct buffer *head)
{
	uint64_t offsets[PARTS];
	uint64_t count = 0;

	for (size_t i = 0; i < PARTS; i++)
		count += has_part(w->plan, order[i]);
	put_le64(head, count);
	uint64_t offset = head->len + 32 * count;

	for (size_t i = 0; i < PARTS; i++) {
		offsets[order[i]] = offset;
		offset += w->parts[order[i]].len;
	}
	for (const enum part *part = table_order; part < table_order + PARTS; part++) {
		if (!has_part(w->plan, *part))
			continue;
		put_le64(head, part_types[*part]);
		put_le64(head, part_flags(w, *part));
		put_le64(head, offsets[*part]);
		put_le64(head, w->parts[*part].len);
	}
}

void sample_binary_write(const struct sample_plan *plan, struct output *out)
{
	const enum part *order = plan->flags & SAMPLE_SPLIT ? split_order : file_order;
	bool extensible = plan->target.form == SAMPLE_EXTENSIBLE;
	unsigned threads = threads_for(plan->functions.count, plan->target.options->threads);
	struct writer w = { .plan = plan };
	struct buffer head = { 0 };

	share_out(PARTS, threads, make_part, &w);
	if (plan->target.options->compress)
		share_out(PARTS, threads, compress_part, &w);
	put_uleb(&head, SAMPLE_MAGIC | (extensible ? BINARY_EXTENSIBLE : BINARY_RAW));
	put_uleb(&head, SAMPLE_VERSION);
	if (extensible)
		put_table(&w, order, &head);
	output_bytes(out, buffer_bytes(&head));
	buffer_free(&head);
	for (size_t i = 0; i < PARTS; i++) {
		if (has_part(plan, order[i]))
			output_bytes(out, buffer_bytes(&w.parts[order[i]]));
		buffer_free(&w.parts[order[i]]);
	}
}
