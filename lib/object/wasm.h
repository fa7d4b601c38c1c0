/* WebAssembly programs and objects. */
#ifndef OBJECT_WASM_H
#define OBJECT_WASM_H

#include "object/object.h"

extern const struct object_kind wasm_kind;

#endif
