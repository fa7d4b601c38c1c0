/* llvm-profdata merge. */
#ifndef COMPAT_MERGE_COMMAND_H
#define COMPAT_MERGE_COMMAND_H

#include "compat/command.h"

extern const struct llvm_command merge_command;

#endif
