/* What some systems offer beyond POSIX. Each is a hint or has a portable answer. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <time.h>

/* The processors that this process may run on, and has the CPU quota to keep busy; at least 1. */
unsigned system_processors(void);

/* How many inputs may be open at once, beside what the rest of a tool needs; at least 1. */
unsigned system_spare_files(void);

/* In columns: $COLUMNS, else what the terminal says, else 80. */
unsigned system_terminal_width(int fd);

/* If `fd` is a pipe, enlarge its buffer, so that its two ends wake each other less often. */
void system_widen_pipe(int fd);

/* When the file was last written. */
struct timespec system_modified(const struct stat *file);

/* Give the open file the access control list of `path`, or none if that has none. */
void system_copy_acl(const char *path, int fd);

/* Rename, unless `to` exists. Always fails where the system cannot do that in one step. */
int system_rename_to_new(const char *from, const char *to);

enum writers { WRITERS_NONE, WRITERS_SOME, WRITERS_UNKNOWN };

/* Does any process have this file open for writing? `fd` is open for reading; close it next. */
enum writers system_writers(int fd);

/* Put readable zeros in the place of a mapping. A signal handler may call it. */
bool system_map_zeros(const void *start, size_t size);

/* Make random access to a large block of memory cheaper. Small ones are left alone. Returns it. */
void *system_prefer_large_pages(void *memory, size_t size);

#endif
