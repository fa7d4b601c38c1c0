/* ELF files of either width and byte order. */
#ifndef OBJECT_ELF_H
#define OBJECT_ELF_H

#include "object/object.h"

extern const struct object_kind elf_kind;

#endif
