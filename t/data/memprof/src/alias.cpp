// A constructor whose C1 and C2 symbols share one address, and an inlined allocation.
char *volatile sink;

inline __attribute__((always_inline)) char *take(int size) {
  return new char[size];
}

struct Box {
  Box();
};

__attribute__((noinline)) Box::Box() {
  sink = take(24);
}

__attribute__((noinline)) void make_log() {
  sink = new char[512];
}

int main() {
  Box first;
  Box second;
  make_log();
  return 0;
}
