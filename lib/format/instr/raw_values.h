/* The value data of a raw file, whose targets are addresses in the process that wrote it. */
#ifndef FORMAT_INSTR_RAW_VALUES_H
#define FORMAT_INSTR_RAW_VALUES_H

#include "format/instr/raw_module.h"

/* Read the value data at *c into the module. */
int raw_read_values(struct raw_module *module, struct cursor *c, const struct input *in);

#endif
