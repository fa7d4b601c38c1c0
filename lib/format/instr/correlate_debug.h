/* The counters and bitmaps that a program's debug information describes. */
#ifndef FORMAT_INSTR_CORRELATE_DEBUG_H
#define FORMAT_INSTR_CORRELATE_DEBUG_H

#include "object/dwarf.h"

struct probe {
	struct dwarf_entry function;
	struct bytes name;
	uint64_t hash;
	uint32_t offset; /* into its section */
	uint32_t count;  /* of counters, or of a bitmap's bits */
};

typedef ARRAY(struct probe) probe_list;

/* In the order of the file. An inline function may come once for each unit that has it. */
struct probes {
	struct dwarf dwarf;
	probe_list counters, bitmaps;
};

/* Those of code that the linker dropped are left out. Fails if none is left. Always free them. */
int probes_read(struct probes *probes, struct object *object, struct report *report);
void probes_free(struct probes *probes);

#endif
