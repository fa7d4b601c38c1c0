/* A raw file, checked from end to end before anything is taken from it. */
#ifndef FORMAT_INSTR_RAW_FILE_H
#define FORMAT_INSTR_RAW_FILE_H

#include "format/instr/raw_module.h"

/* After damage the file holds what can be salvaged. Always free it. */
int raw_file_load(struct raw_file *file, const struct reading *reading, struct raw_cache *cache);
void raw_file_free(struct raw_file *file);

/* Warn of what a sound file has counted, but cannot give. */
void raw_warn_of_losses(const struct raw_file *file);

#endif
