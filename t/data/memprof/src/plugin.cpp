// Built as a shared library, for host.cpp.
extern "C" char *plugin_alloc(int size) {
  return new char[size];
}
