#include "format/sample/gcov_write.h"

#include "format/sample/gcov.h"

struct scan {
	size_t totals, heads; /* that a reader would not get back */
	size_t discriminated; /* inlined copies at a discriminator */
	const char *excess;   /* a number that does not fit, or null */
};

/* Returns the total that a reader works out for the node. */
static uint64_t scan_node(struct scan *scan, const struct sample_entry *node)
{
	uint64_t total = 0;

	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_VCALL)
			continue;
		if (entry->location >> 32 > UINT16_MAX || (uint32_t)entry->location > UINT16_MAX)
			scan->excess = "a line offset or discriminator above 65535";
		if (entry->kind == ENTRY_NODE) {
			scan->discriminated += (uint32_t)entry->location != 0;
			scan->heads += details_of(entry)->head != 0;
			total = saturating_add(total, scan_node(scan, entry));
		} else if (entry->kind == ENTRY_LINE) {
			total = saturating_add(total, entry->count);
		} else if (entry->count > INT64_MAX) {
			scan->excess = "a call count of 2^63 or more";
		}
	}
	if (max_u64(total, details_of(node)->head) > INT64_MAX)
		scan->excess = "2^63 samples or more";
	scan->totals += total != node->count;
	return total;
}

/* GCC cuts names at their first dot, and of those that become equal it finds only one. */
static void note_suffixes(const struct sample_plan *plan, struct report *report)
{
	struct name_table stems = { .borrows_texts = true };

	for (size_t i = 0; i < plan->view.tops.count; i++) {
		const struct name *name =
			name_at(profile_names(plan->profile), plan->view.tops.items[i].key.name);

		if (!name_has_text(name))
			break;
		struct name stem = name_of(bytes_of(name->text.data, bytes_find(name->text, ".")));

		if (name_table_add(&stems, &stem) < i) {
			report_note(
				report,
				"several functions are named %s up to their first dot, and GCC 12 uses only one; prof-rename can join them",
				name_excerpt(&stem).text);
			break;
		}
	}
	name_table_free(&stems);
}

int sample_gcov_check(const struct sample_plan *plan, struct buffer *losses, struct report *report)
{
	unsigned flags = plan->view.traits.flags;
	struct scan scan = { 0 };

	if (flags & (SAMPLE_PROBE | SAMPLE_FS))
		return report_fatal(report, "GCC's format cannot hold %s",
				    flags & SAMPLE_PROBE ? "probes (probe)"
							 : "flow-sensitive discriminators (fs)");
	if (flags & SAMPLE_CS)
		return report_fatal(
			report,
			"GCC's format cannot hold calling contexts (cs); prof-reshape --flatten removes them");
	for (size_t i = 0; i < plan->view.tops.count; i++) {
		const struct sample_entry *tree = plan->view.tops.items[i].tree;

		scan_node(&scan, tree);
		if (scan.excess)
			return report_fatal(
				report, "%s has %s, which GCC's format cannot hold",
				name_excerpt(name_at(profile_names(plan->profile), tree->name))
					.text,
				scan.excess);
	}
	note_loss(losses, true, scan.totals, "totals that are not the sum of their lines");
	note_loss(losses, true, scan.heads, "inlined functions' head counts");
	if (scan.discriminated)
		report_note(
			report,
			"GCC 12 will not use the %zu inlined cop%s whose call has a discriminator",
			scan.discriminated, scan.discriminated == 1 ? "y" : "ies");
	note_suffixes(plan, report);
	return 0;
}

struct writer {
	const struct sample_plan *plan;
	struct buffer *out;
	ref_list refs;
};

/* GCC takes no function from the table's first entry, so that is an empty name. */
static uint32_t name_number(const struct writer *w, const struct sample_entry *entry)
{
	return w->plan->name_numbers[entry->name] + 1;
}

static void put_place(struct buffer *out, uint64_t location)
{
	put_le32(out, (uint32_t)(location >> 32 << 16) | (uint16_t)location);
}

/* Writes the count at `next` with its call targets. */
static void put_position(struct writer *w, size_t next)
{
	const struct sample_entry *line = w->refs.items[next++].entry;
	size_t end = next;

	while (end < w->refs.count && w->refs.items[end].entry->kind == ENTRY_CALL)
		end++;
	put_place(w->out, line->location);
	put_le32(w->out, (uint32_t)(end - next));
	put_le64(w->out, line->count);
	for (; next < end; next++) {
		put_le32(w->out, GCOV_CALL_TARGET);
		put_le64(w->out, name_number(w, w->refs.items[next].entry));
		put_le64(w->out, w->refs.items[next].entry->count);
	}
}

/*
 * Writes the positions from `next` on that have one line offset, and returns what follows them.
 * GCC 12 ignores discriminators and keeps the last count of a line, so the largest goes last.
 */
static size_t put_line(struct writer *w, size_t next)
{
	const struct entry_ref *refs = w->refs.items;
	uint64_t offset = refs[next].entry->location >> 32;
	size_t largest = next;
	size_t end = next;

	for (; end < w->refs.count && refs[end].entry->location >> 32 == offset &&
	       (refs[end].entry->kind == ENTRY_LINE || refs[end].entry->kind == ENTRY_CALL);
	     end++)
		if (refs[end].entry->kind == ENTRY_LINE &&
		    refs[end].entry->count >= refs[largest].entry->count)
			largest = end;
	for (; next < end; next++)
		if (refs[next].entry->kind == ENTRY_LINE && next != largest)
			put_position(w, next);
	put_position(w, largest);
	return end;
}

static void put_instance(struct writer *w, const struct sample_entry *node)
{
	size_t first = list_in_order(children_of(node), profile_names(w->plan->profile), &w->refs);
	size_t next = first;
	uint32_t lines = 0;
	uint32_t inlined = 0;

	EACH_ENTRY (entry, children_of(node)) {
		lines += entry->kind == ENTRY_LINE;
		inlined += entry->kind == ENTRY_NODE;
	}
	put_le32(w->out, name_number(w, node));
	put_le32(w->out, lines);
	put_le32(w->out, inlined);
	while (next < w->refs.count && w->refs.items[next].entry->kind == ENTRY_LINE)
		next = put_line(w, next);
	while (inlined--) {
		const struct sample_entry *copy = w->refs.items[next++].entry;

		put_place(w->out, copy->location);
		put_instance(w, copy);
	}
	w->refs.count = first;
}

static void put_text(struct buffer *out, struct bytes text)
{
	put_le32(out, (uint32_t)text.len + 1);
	put_bytes(out, text);
	put_byte(out, 0);
}

/* Returns where the content starts, for close_section. */
static size_t open_section(struct buffer *out, uint32_t tag)
{
	put_le32(out, tag);
	put_le32(out, 0);
	return out->len;
}

static void close_section(struct buffer *out, size_t start)
{
	store_le32(out->data + start - 4, (uint32_t)((out->len - start + 3) / 4));
}

/* GCC uses neither modules nor working sets, but AutoFDO's own tools expect both sections. */
static void put_blank_section(struct buffer *out, uint32_t tag, size_t size)
{
	size_t start = open_section(out, tag);

	put_zeros(out, size);
	close_section(out, start);
}

void sample_gcov_write(const struct sample_plan *plan, struct output *out)
{
	struct writer w = { .plan = plan, .out = &out->buffer };

	put_string(w.out, GCOV_MAGIC);
	put_le32(w.out, GCOV_VERSION_2);
	put_le32(w.out, 0);
	size_t start = open_section(w.out, GCOV_NAMES_TAG);

	put_le32(w.out, (uint32_t)plan->names.count + 1);
	put_text(w.out, bytes_of_string(""));
	for (size_t i = 0; i < plan->names.count; i++)
		put_text(w.out, plan->names.items[i].text);
	close_section(w.out, start);

	start = open_section(w.out, GCOV_FUNCTIONS_TAG);
	put_le32(w.out, (uint32_t)plan->functions.count);
	for (size_t i = 0; i < plan->functions.count; i++) {
		const struct sample_entry *tree = plan->functions.items[i].top->tree;

		put_le64(w.out, details_of(tree)->head);
		put_instance(&w, tree);
	}
	close_section(w.out, start);

	put_blank_section(w.out, GCOV_MODULES_TAG, 4);
	put_blank_section(w.out, GCOV_WORKING_SETS_TAG, GCOV_WORKING_SETS_SIZE);
	free(w.refs.items);
}
