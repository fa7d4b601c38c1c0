/* The paths of source files, as compilers record them. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/buffer.h"

/* The length of "/", or of "//host/", which POSIX sets apart; 0 for a relative path. */
size_t root_length(struct bytes path);

/* Drop ".", "x/.." and spare slashes, in place and without asking the file system. */
void clean_path(struct buffer *path);

#endif
