# "make" builds the program as usual; "make pgo" and "make coverage" come from profpipe.mk.

CC = clang
CFLAGS = -O2

tally: main.c tally.c tally.h
	$(CC) $(CFLAGS) -o $@ main.c tally.c

PROF_PROGRAM = tally
PROF_SOURCES = main.c tally.c
PROF_TRAIN = $(PROF_RUN) <main.c && $(PROF_RUN) <tally.c
# Outside this directory: PREFIX/share/profpipe/make/profpipe.mk, or a copy of it.
include ../../make/profpipe.mk
