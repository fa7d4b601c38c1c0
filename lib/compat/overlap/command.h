/* llvm-profdata overlap. */
#ifndef COMPAT_OVERLAP_COMMAND_H
#define COMPAT_OVERLAP_COMMAND_H

#include "compat/command.h"

extern const struct llvm_command overlap_command;

#endif
