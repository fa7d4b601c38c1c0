#include "format/instr/correlate_debug.h"

/* Counters and bitmaps are variables of their function, with annotations for children. */
struct probe_kind {
	const char *prefix, *count_name;
	bool has_hash;
	const struct object_section *section;
	probe_list *found;
};

enum { PROBE_KINDS = 2 };

static struct bytes entry_name(struct dwarf *d, const struct dwarf_entry *entry)
{
	struct dwarf_value name;

	return dwarf_attribute(d, entry, AT_NAME, &name) ? dwarf_string(d, &name)
							 : bytes_of_string("");
}

/* Returns whether the annotations say all that is needed. */
static bool read_annotations(struct dwarf *d, const struct probe_kind *kind, size_t offset,
			     struct probe *probe)
{
	struct dwarf_entry child;
	struct dwarf_value value;
	bool lacks_hash = kind->has_hash;

	while (dwarf_next(d, probe->function.unit, &offset, &child) && child.tag &&
	       !child.has_children) {
		if (child.tag != TAG_LLVM_ANNOTATION ||
		    !dwarf_attribute(d, &child, AT_CONST_VALUE, &value))
			continue;
		struct bytes name = entry_name(d, &child);

		if (bytes_are(name, "Function Name")) {
			probe->name = dwarf_string(d, &value);
		} else if (value.class == CLASS_NUMBER && bytes_are(name, "CFG Hash")) {
			probe->hash = value.number;
			lacks_hash = false;
		} else if (value.class == CLASS_NUMBER && bytes_are(name, kind->count_name)) {
			probe->count = (uint32_t)min_u64(value.number, UINT32_MAX);
		}
	}
	return probe->name.len && probe->count && !lacks_hash;
}

static void read_probe(struct dwarf *d, const struct probe_kind *kind,
		       const struct dwarf_entry *function, const struct dwarf_entry *variable,
		       size_t children)
{
	struct probe probe = { .function = *function };
	struct dwarf_value location;
	uint64_t address;

	if (!kind->section->present || !dwarf_attribute(d, variable, AT_LOCATION, &location) ||
	    !dwarf_address(d, &location, &address) ||
	    address - kind->section->address >= min_u64(kind->section->size, UINT32_MAX))
		return;
	probe.offset = (uint32_t)(address - kind->section->address);
	if (read_annotations(d, kind, children, &probe))
		ARRAY_PUSH(*kind->found, probe);
	else
		dwarf_fail(d, DWARF_INFO, variable->start,
			   "a profile variable lacks its function's name, hash or size");
}

static void search_unit(struct dwarf *d, const struct dwarf_unit *unit,
			const struct probe_kind *kinds)
{
	ARRAY(struct dwarf_entry) parents = { 0 };
	struct dwarf_entry entry;

	for (size_t offset = unit->first_entry; dwarf_next(d, unit, &offset, &entry);) {
		if (entry.tag == 0 && parents.count)
			parents.count--;
		if (!entry.has_children)
			continue;
		if (entry.tag == TAG_VARIABLE && parents.count &&
		    parents.items[parents.count - 1].tag == TAG_SUBPROGRAM) {
			struct bytes name = entry_name(d, &entry);

			for (size_t i = 0; i < PROBE_KINDS; i++)
				if (bytes_start_with(name, kinds[i].prefix))
					read_probe(d, &kinds[i], &parents.items[parents.count - 1],
						   &entry, offset);
		}
		ARRAY_PUSH(parents, entry);
	}
	free(parents.items);
}

int probes_read(struct probes *probes, struct object *object, struct report *report)
{
	struct dwarf *d = &probes->dwarf;
	const struct probe_kind kinds[PROBE_KINDS] = {
		{ "__profc_", "Num Counters", true, &object->sections[SECTION_COUNTERS],
		  &probes->counters },
		{ "__profbm_", "Num BitmapBits", false, &object->sections[SECTION_BITMAPS],
		  &probes->bitmaps },
	};

	*probes = (struct probes){ 0 };
	dwarf_open(d, object, report);
	for (size_t i = 0; i < d->units.count; i++)
		search_unit(d, &d->units.items[i], kinds);
	if (d->failed)
		return -1;
	if (probes->counters.count == 0)
		return report_fatal(report,
				    "%s: no debug information describes its counters; it is "
				    "stripped, has split DWARF, or was not built for correlation",
				    object->in.name);
	return 0;
}

void probes_free(struct probes *probes)
{
	dwarf_close(&probes->dwarf);
	free(probes->counters.items);
	free(probes->bitmaps.items);
}
