#include "harness/core/protocol.h"
int main() { return wireproof::protocols().empty() ? 1 : 0; }
