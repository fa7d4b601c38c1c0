/* Telling the standard libraries of C, C++ and Rust from a program's own code, by symbol. */
#ifndef OPS_STANDARD_LIBRARY_H
#define OPS_STANDARD_LIBRARY_H

#include "model/name.h"

/* The function's scope decides, and not its arguments. A bare hash is not in the library. */
bool is_in_standard_library(const struct name *function);

#endif
