// Allocates only through plugin.cpp.
extern "C" char *plugin_alloc(int size);

int main() {
  delete[] plugin_alloc(72);
  return 0;
}
