/* llvm-profdata show. */
#ifndef COMPAT_SHOW_COMMAND_H
#define COMPAT_SHOW_COMMAND_H

#include "compat/command.h"

extern const struct llvm_command show_command;

#endif
