/* llvm-profdata order. */
#ifndef COMPAT_ORDER_H
#define COMPAT_ORDER_H

#include "compat/command.h"

extern const struct llvm_command order_command;

#endif
