/* Turning the addresses in a raw file's value data into functions and vtables. */
#ifndef FORMAT_INSTR_RAW_TARGETS_H
#define FORMAT_INSTR_RAW_TARGETS_H

#include "format/instr/raw_module.h"

/*
 * The key of a vtable becomes the hash of its name, and that of a function tells its module and
 * its place there. An unknown target gets 0. A module's own addresses come first; those of another
 * of its run count only if the modules agree about them, and the two do not overlap.
 * A sink that wants the file as stored gets only the first kind, as in LLVM.
 */
void raw_resolve_targets(struct raw_file *file);

static inline struct raw_module *target_module(const struct raw_file *file, uint64_t key)
{
	return &file->modules.items[key >> 32];
}

static inline uint32_t target_function(uint64_t key)
{
	return (uint32_t)key - 1;
}

#endif
